"""Runs on this machine's processes. A process that dies fails only the run that it had."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Generator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from threading import Thread
from typing import Any

from farman.analysis.experiment.grid import Grid, Run
from farman.analysis.experiment.run import Record, execute, failure, has_two_stages


def run_locally(grid: Grid, chains: list[list[Run]], jobs: int) -> Generator[Record, None, None]:
    """The runs of a chain share their first stage, so one process takes them all."""
    waiting = deque(map(deque, chains))
    jobs = min(jobs, len(chains))
    workers = [_Worker(max(1, (os.cpu_count() or 1) // jobs)) for _ in range(jobs)]
    try:
        while True:
            for worker in workers:
                if waiting and not worker.chain:
                    worker.chain = waiting.popleft()
                if worker.chain and not worker.busy:
                    worker.begin(grid)
            if not (busy := [worker for worker in workers if worker.busy]):
                return
            ready = wait([worker.connection for worker in busy])
            yield from (worker.finish() for worker in busy if worker.connection in ready)
    finally:
        for worker in workers:
            worker.process.kill()
            worker.process.join()


class _Worker:
    def __init__(self, threads: int) -> None:
        self.chain: deque[Run] = deque()
        self.busy = False
        self._threads = threads
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, self._threads))
        self.process.start()
        theirs.close()

    def begin(self, grid: Grid) -> None:
        run, self.busy = self.chain[0], True
        keep_stage = any(map(has_two_stages, self.chain))
        with suppress(OSError):  # the process has died, which `finish` reports
            self.connection.send((run, grid.corpora[run.settings["data"]], grid.files_of(run), keep_stage))

    def finish(self) -> Record:
        run, self.busy = self.chain.popleft(), False
        try:
            return self.connection.recv()
        except (EOFError, OSError):
            self.process.join()
            status = self.process.exitcode
            self._start()
            return failure(run, f"Its process ended with status {status}. If memory ran out, lower --jobs.")


def _serve(connection: Connection, threads: int) -> None:
    os.environ.setdefault("OMP_NUM_THREADS", str(threads))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the parent ends this process
    Thread(target=_end_with, args=(multiprocessing.parent_process(),), daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            connection.send(execute(*connection.recv()))


def _end_with(parent: Any) -> None:
    """A parent that is killed cannot end its workers, which might otherwise train on for hours."""
    parent.join()
    os._exit(1)
