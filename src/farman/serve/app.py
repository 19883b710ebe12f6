"""The HTTP API and the page, as an ASGI application."""

import traceback
from collections.abc import Awaitable
from pathlib import Path
from time import perf_counter
from typing import Any

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.responses import PlainTextResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from farman.progress import log
from farman.serve import metrics, rasa, shapes
from farman.serve.access import Access
from farman.serve.routing import Json, JsonRoute, problems
from farman.serve.service import Service
from farman.version import __version__

_PAGE_FILES = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/page.js": ("page.js", "text/javascript"),
    "/robot.js": ("robot.js", "text/javascript"),
    "/icon.svg": ("icon.svg", "image/svg+xml"),
}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
# These tell nothing about the model, so they need no token.
_OPEN_PATHS = frozenset([*_PAGE_FILES, "/health", "/version", "/openapi.json"])
_USAGE = 'To parse, POST {"text": "..."} to /parse. /openapi.json lists every request, and / is a page to try.'


class App:
    """Checks each request's right to be here, has it answered, and counts it."""

    def __init__(self, service: Service, access: Access) -> None:
        self._access = access
        self._metrics = service.metrics
        self._api = _api(service)
        if access.token:
            _describe_token(self._api.openapi())
        self._paths = {route.path for route in self._api.routes if isinstance(route, Route)}
        # Calling a route's handler directly skips layers of FastAPI that these routes make no use of.
        self._handlers = {
            (method, route.path): route.get_route_handler()
            for route in self._api.routes
            if isinstance(route, JsonRoute)
            for method in route.methods or ()
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._api(scope, receive, send)
        started, status = perf_counter(), 500

        def send_and_note(message: Message) -> Awaitable[None]:
            nonlocal status
            status = message.get("status", status)
            return send(message)

        path = scope["path"] if scope["path"] in self._paths else "other"
        answer: ASGIApp = self._api
        try:
            self._access.check_request(scope, _OPEN_PATHS)
            if handler := self._handlers.get((scope["method"], path)):
                answer = await handler(Request(scope, receive))
        except HTTPException as refusal:
            answer = _problem(path, refusal)
        except Exception as error:
            # An exception's message may quote a user's text, so only its kind and its place are logged.
            log.error("%s in %s:\n%s", type(error).__name__, path, "".join(traceback.format_tb(error.__traceback__)))
            answer = _problem(path, HTTPException(500, "This is a fault in farman. The server's log shows where."))
        await answer(scope, receive, send_and_note)
        return self._metrics.count_request(path, status, perf_counter() - started)


def _api(service: Service) -> FastAPI:
    # FastAPI's own documentation pages load scripts from outside, so they are off.
    app = FastAPI(title="farman", version=__version__, docs_url=None, redoc_url=None, redirect_slashes=False)
    app.router.route_class = JsonRoute
    errors = problems(shapes.Problem)

    @app.exception_handler(HTTPException)
    async def refuse(request: Request, error: HTTPException) -> Json:
        """Only a wrong path or method comes this far."""
        error.detail = f"{error.detail}. {_USAGE}"
        return _problem(request.scope["path"], error)

    @app.post("/parse", response_model=shapes.Parse | list[shapes.Parse], responses=errors)
    async def parse(body: shapes.ParseRequest) -> Json:
        """Find the intent and the slots. One `text` gets one object, and `texts` get a list in the same order."""
        if body.text is not None:
            [one] = await service.parse([body.text], body.threshold)
            return Json(one.to_dict())
        return Json([each.to_dict() for each in await service.parse(body.texts or [], body.threshold)])

    @app.get("/health", response_model=shapes.Health, responses=errors)
    async def health() -> Json:
        """Answer once the model is loaded and warm."""
        return Json({"status": "ok"})

    rasa.add_routes(app, service)

    if service.planner:

        @app.post("/plan", response_model=shapes.Plan, responses=errors)
        async def plan(body: shapes.TextRequest) -> Json:
            """Turn a command into a robot's steps, or refuse it with a reason. Nothing is driven."""
            return Json(await service.plan(body.text))

    @app.get("/model", response_model=shapes.Model, responses=errors)
    async def model() -> Json:
        """Describe the model: its intents, its slot labels and how it was trained."""
        return Json(service.describe())

    @app.get("/metrics", response_class=PlainTextResponse, responses=errors)
    async def prometheus_metrics() -> Response:
        """Report requests, their times and the intents found, summed over all workers."""
        return Response(service.metrics.report(), media_type=metrics.CONTENT_TYPE)

    for path, (name, media_type) in _PAGE_FILES.items():
        content = (Path(__file__).with_name("page") / name).read_bytes()
        app.router.routes.append(Route(path, Response(content, 200, _PAGE_HEADERS, media_type), methods=["GET"]))
    return app


def _problem(path: str, error: HTTPException) -> Json:
    content = rasa.problem(error.status_code, error.detail) if path in rasa.PATHS else {"detail": error.detail}
    return Json(content, error.status_code, error.headers)


def _describe_token(document: dict[str, Any]) -> None:
    document["components"]["securitySchemes"] = {
        "bearer": {"type": "http", "scheme": "bearer"},
        "query": {"type": "apiKey", "in": "query", "name": "token"},
    }
    for path in document["paths"].keys() - _OPEN_PATHS:
        for operation in document["paths"][path].values():
            operation["security"] = [{"bearer": []}, {"query": []}]
