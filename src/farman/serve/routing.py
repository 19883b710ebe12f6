"""How a request's body becomes an endpoint's argument, and its result a reply."""

from codecs import BOM_UTF8
from collections.abc import Callable, Coroutine
from typing import Any, get_type_hints

import orjson
from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError

from farman.serve.shapes import MAX_BODY_BYTES

_TOO_LARGE = f"The body is over {MAX_BODY_BYTES:,} bytes. Send fewer texts at a time."


class Json(Response):
    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return orjson.dumps(content)


class JsonRoute(APIRoute):
    """A route whose endpoint takes a typed `body` or nothing, and returns a Response.

    The types give the OpenAPI document, as in any FastAPI route. The handler is our own, because FastAPI's heeds the
    content type, which `curl -d` sets wrongly, and its search for dependencies costs as much as a parse.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        endpoint = self.endpoint
        shape = get_type_hints(endpoint).get("body")

        async def handle(request: Request) -> Response:
            return await (endpoint(_checked(await _read(request), shape)) if shape else endpoint())

        return handle


async def _read(request: Request) -> bytes:
    if int(dict(request.scope["headers"]).get(b"content-length", 0)) > MAX_BODY_BYTES:
        raise HTTPException(413, _TOO_LARGE)
    body = b""
    while True:
        message = await request.receive()
        if message["type"] != "http.request":
            raise HTTPException(400, "The connection closed before the body ended.")
        body += message.get("body", b"")
        if len(body) > MAX_BODY_BYTES:  # a chunked body states no length
            raise HTTPException(413, _TOO_LARGE)
        if not message.get("more_body"):
            return body


def _checked(body: bytes, shape: type[BaseModel]) -> BaseModel:
    try:
        return shape.model_validate_json(body.removeprefix(BOM_UTF8))
    except ValidationError as error:
        first = error.errors(include_url=False, include_context=False, include_input=False)[0]
    if first["type"] in ("json_invalid", "model_type"):
        raise HTTPException(400, f'{first["msg"]}. Send UTF-8 JSON such as {{"text": "..."}}.')
    place = ".".join(map(str, first["loc"])) or "body"
    raise HTTPException(422 if first["type"].endswith("too_long") else 400, f"{place}: {first['msg']}.")


def problems(shape: type[BaseModel]) -> dict[int | str, dict[str, Any]]:
    """A route's error replies, for the OpenAPI document."""
    meanings = "400: malformed. 401: no token. 403: not called as localhost. 413: body too large. 422: past a limit."
    return {"4XX": {"model": shape, "description": meanings}}
