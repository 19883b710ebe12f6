"""Running the application under uvicorn, in this process or in several."""

import gc
import os
import signal
import socket
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.supervisors import Multiprocess

from farman.errors import FarmanError
from farman.progress import log
from farman.robot.builtin import load
from farman.robot.limits import Limits
from farman.serve.access import Access
from farman.serve.app import App
from farman.serve.metrics import SHARED_FOLDER_VARIABLE
from farman.serve.service import Service

_DRAIN_S = 30
_KEEP_ALIVE_S = 75  # longer than a load balancer's usual 60, so that it never reuses a connection as it closes
_WORKER_START_S = 120


@dataclass(frozen=True)
class Settings:
    """All that a worker needs to build its own application."""

    model: str
    access: Access
    examples: tuple[str, ...] = ()
    limits: Limits | None = None

    def build(self) -> App:
        app = App(Service(load(self.model), Path(self.model).name, self.examples, self.limits), self.access)
        gc.freeze()  # the collector need not walk the model again in the middle of a request
        gc.enable()
        return app


def run(settings: Settings, host: str, port: int, workers: int) -> None:
    """Serve until SIGTERM or Ctrl-C, then finish the requests in flight."""
    settings.access.check_address(host)
    with _bind(host, port) as listener:
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        ready = f"Serving {settings.model} at {url} (Ctrl-C stops it)"
        config = uvicorn.Config(
            settings.build,
            factory=True,
            workers=workers,
            access_log=False,  # its lines would hold ?token=
            log_level="error",
            lifespan="off",
            http=_Http,
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=_KEEP_ALIVE_S,
            timeout_graceful_shutdown=_DRAIN_S,
            timeout_worker_healthcheck=_WORKER_START_S,
        )
        if workers == 1:
            _Server(config, ready).run_on(listener)
            return
        settings.build()  # a bad model gets one message here, and not a traceback from each worker
        gc.unfreeze()
        gc.collect()
        with TemporaryDirectory(prefix="farman-metrics-") as folder:
            os.environ[SHARED_FOLDER_VARIABLE] = folder
            _Workers(config, listener, ready).run()


def _bind(host: str, port: int) -> socket.socket:
    """Take the port, but do not listen: callers are turned away until the model is warm."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
    try:
        listener.bind((host, port))
    except (OSError, TypeError) as error:
        listener.close()
        why = getattr(error, "strerror", error)
        raise FarmanError(f"Cannot listen on {host} port {port} ({why}). Choose another --host or --port.") from error
    return listener


class _Http(HttpToolsProtocol):
    """httptools drops the body of a request that offers HTTP/2, as Java's client does. The slower h11 reads those."""

    def data_received(self, data: bytes | memoryview) -> None:
        if self.scope or b"h2c" not in data:  # the offer comes in a connection's first request
            return super().data_received(data)
        self.connections.discard(self)
        h11 = H11Protocol(self.config, self.server_state, self.app_state)
        h11.connection_made(self.transport)
        self.transport.set_protocol(h11)
        return h11.data_received(data)


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, ready: str) -> None:
        super().__init__(config)
        self._ready = ready

    def run_on(self, listener: socket.socket) -> None:
        self.config.load()
        # Once it has drained, uvicorn raises the signal again. With these handlers the exit status is then 0.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, self.handle_exit)
        self.run([listener])

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        log.info(self._ready)


class _Workers(Multiprocess):
    def __init__(self, config: uvicorn.Config, listener: socket.socket, ready: str) -> None:
        super().__init__(config, [listener])
        self._ready = ready

    def init_processes(self) -> None:
        super().init_processes()
        if all(worker.wait_until_ready(_WORKER_START_S) for worker in self.processes):
            log.info(self._ready)

    def terminate_all(self) -> None:
        # Left open here, the socket would queue new callers while the workers drain, and nobody would answer them.
        self.sockets[0].close()
        super().terminate_all()
