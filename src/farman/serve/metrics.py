"""What Prometheus scrapes. No label holds anything that a caller chose."""

import os
from collections.abc import Iterable
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from farman.schema import Parse

# When this names a folder, the library keeps each worker's counts there, and any worker can report their sum.
SHARED_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


class Metrics:
    def __init__(self) -> None:
        self._registry = own = CollectorRegistry()
        seconds = Histogram(
            "farman_request_seconds", "Time to answer a request.", ["path", "status"], registry=own, buckets=_SECONDS
        )
        parses = Counter("farman_parses", "Texts parsed, by intent; it is empty for none.", ["intent"], registry=own)
        self._seconds, self._parses = cache(seconds.labels), cache(parses.labels)
        if SHARED_FOLDER_VARIABLE in os.environ:
            self._registry = CollectorRegistry()
            MultiProcessCollector(self._registry)
        else:
            ProcessCollector(registry=own)

    def count_request(self, path: str, status: int, seconds: float) -> None:
        self._seconds(path, status).observe(seconds)

    def count_parses(self, parses: Iterable[Parse]) -> None:
        for parse in parses:
            self._parses(parse.intent or "").inc()

    def report(self) -> bytes:
        return generate_latest(self._registry)
