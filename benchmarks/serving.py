"""Load `farman serve` with wrk on loopback, and print the tables of docs/serving.md.

It needs Linux. The model is `fast`, trained on massive-10/fa-IR. The server has one core, and wrk has another.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import httpx
import psutil
from public_data import data_folder, print_header, print_row

import farman

SECONDS = 4
STARTS = 3
DISTINCT_TEXTS = 200_000
BATCH = 1000


class Server(NamedTuple):
    url: str
    process: psutil.Process
    ready_s: float

    def cpu_s(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def megabytes(self) -> float:
        return self.process.memory_info().rss / 1e6


def on_core(place: int, *command: object) -> list[str]:
    return ["taskset", "--cpu-list", str(sorted(os.sched_getaffinity(0))[place]), *map(str, command)]


@contextmanager
def serving(model: Path) -> Iterator[Server]:
    started = time.perf_counter()
    command = on_core(-1, sys.executable, "-m", "farman", "serve", model, "--port", 0)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | {"FARMAN_TOKEN": ""}) as process:
        try:
            assert process.stderr
            url = next(word for word in process.stderr.readline().split() if word.startswith("http://"))
            yield Server(url, psutil.Process(process.pid), time.perf_counter() - started)
        finally:
            process.terminate()


def start_wrk(url: str, connections: int, bodies: Path | None = None) -> subprocess.Popen[str]:
    options = ["-t1", f"-c{connections}", f"-d{SECONDS}s", "--timeout=30s", "-s", Path(__file__).with_suffix(".lua")]
    command = on_core(0, "wrk", *options, url, *(["--", bodies] if bodies else []))
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def figures(wrk: subprocess.Popen[str]) -> dict[str, float]:
    run = json.loads(wrk.communicate()[0].splitlines()[-1])
    if run["failed"]:
        sys.exit(f"{run['failed']} requests failed.")
    return run


def write_bodies(path: Path, texts: list[str], size: int) -> Path:
    starts = range(0, len(texts) - size + 1, size)
    bodies = [{"texts": texts[at : at + size]} if size > 1 else {"text": texts[at]} for at in starts]
    path.write_text("".join(json.dumps(body, ensure_ascii=False) + "\n" for body in bodies), encoding="utf-8")
    return path


def print_load(server: Server, single: Path, hundred: Path) -> None:
    print_header("request", "connections", "requests a second", "of `/health`", "median", "p99", "server CPU a request")
    empty_rate = None
    for name, path, connections, bodies in [
        ("`GET /health`, which does no work", "/health", 16, None),
        ("`POST /parse`, one text", "/parse", 16, single),
        ("`POST /model/parse`", "/model/parse", 16, single),
        ("`POST /parse`, one text", "/parse", 1, single),
        ("`POST /parse`, 100 texts", "/parse", 2, hundred),
    ]:
        before = server.cpu_s()
        run = figures(start_wrk(server.url + path, connections, bodies))
        rate, cpu_ms = run["requests"] / run["seconds"], (server.cpu_s() - before) / run["requests"] * 1000
        empty_rate = empty_rate or rate
        times = f"{run['p50_ms']:.1f} ms", f"{run['p99_ms']:.1f} ms", f"{cpu_ms:.2f} ms"
        print_row(name, connections, f"{rate:,.0f}", f"{rate / empty_rate:.0%}", *times)


def health_under_batches(server: Server, batches: Path) -> float:
    load = start_wrk(server.url + "/parse", 2, batches)
    health = figures(start_wrk(server.url + "/health", 1))
    figures(load)
    return health["p99_ms"]


def memory_over_distinct_texts(server: Server, texts: list[str]) -> list[float]:
    """The peak in each quarter of the run. Each text gets a new word and number, so any unbounded cache would grow."""
    chance, peaks = random.Random(0), [0.0] * 4
    with httpx.Client(base_url=server.url, timeout=60) as client:
        for first in range(0, DISTINCT_TEXTS, BATCH):
            batch = [
                f"{chance.choice(texts)} {''.join(chance.choices('ابپتجچدرزسشفکگلمنوهی', k=6))} {count}"
                for count in range(first, first + BATCH)
            ]
            client.post("/parse", json={"texts": batch}).raise_for_status()
            quarter = first * 4 // DISTINCT_TEXTS
            peaks[quarter] = max(peaks[quarter], server.megabytes())
    return peaks


def main(folder: Path) -> None:
    if not shutil.which("wrk"):
        sys.exit("Install wrk, which sends the load.")
    public, model = data_folder(), folder / "fa.farman"
    training = farman.read(public / "massive-10" / "fa-IR.jsonl").select("train")
    farman.train(training, language="fa").save(model)
    unseen = {row.text for row in farman.read(public / "massive" / "fa-IR.jsonl")} - {row.text for row in training}
    texts = random.Random(0).sample(sorted(unseen), len(unseen))
    single, hundred, batches = (write_bodies(folder / f"{size}.jsonl", texts, size) for size in (1, 100, BATCH))

    starts = []
    for _ in range(STARTS):
        with serving(model) as server:
            starts.append((server.ready_s, server.cpu_s(), server.megabytes()))
    ready_s, ready_cpu_s, ready_megabytes = map(median, zip(*starts, strict=True))

    with serving(model) as server:
        print_load(server, single, hundred)
        health_ms = health_under_batches(server, batches)
        sizes = "; ".join(f"{size:.0f}" for size in memory_over_distinct_texts(server, texts))
    print_header("measure", "result")
    print_row(f"start to ready, median of {STARTS}", f"{ready_s:.2f} s ({ready_cpu_s:.2f} s of CPU)")
    print_row("memory when ready", f"{ready_megabytes:.0f} MB")
    print_row(f"peak memory in each quarter of {DISTINCT_TEXTS:,} distinct texts", f"{sizes} MB")
    print_row(f"p99 of `/health` while two clients send batches of {BATCH:,}", f"{health_ms:.0f} ms")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
