"""Rasa's NLU endpoints, in the shapes that Rasa 3.6 gives them."""

import re
from hashlib import sha256
from http import HTTPStatus
from typing import Any

import orjson
from fastapi import FastAPI

from farman.schema import Parse, Slot
from farman.serve import shapes
from farman.serve.routing import Json, problems
from farman.serve.service import Service

PATHS = ("/model/parse", "/status", "/version")
# Clients check the version and filter on the extractor, so both are what they expect of Rasa.
_VERSION = "3.6.21"
_EXTRACTOR = "DIETClassifier"
_FALLBACK = ("nlu_fallback", 0.3)  # Rasa ranks it first, with its default threshold as the confidence
_BUTTON = re.compile(r"\s*/(?P<intent>\w[\w./+-]*)(?P<entities>\{.*\})?\s*", re.DOTALL)


def add_routes(app: FastAPI, service: Service) -> None:
    tags: list[Any] = ["Rasa"]
    status = {
        "model_file": service.name,
        "model_id": sha256(orjson.dumps(service.parser.info)).hexdigest()[:32],
        "num_active_training_jobs": 0,
    }

    @app.post("/model/parse", tags=tags, response_model=shapes.RasaParse, responses=problems(shapes.RasaProblem))
    async def rasa_parse(body: shapes.TextRequest) -> Json:
        """Parse one text as Rasa does. An abstention is the intent `nlu_fallback`."""
        if pressed := _button_reply(body.text):
            return Json(pressed)
        [parse] = await service.parse([body.text])
        tokens = service.parser.tokenize(body.text)
        entities = [_entity(slot) for slot in parse.slots]
        return Json(_reply(body.text, _ranking(parse), entities, list(zip(tokens.starts, tokens.ends, strict=True))))

    @app.get("/status", tags=tags, response_model=shapes.RasaStatus, responses=problems(shapes.RasaProblem))
    async def rasa_status() -> Json:
        """Name the loaded model."""
        return Json(status)

    @app.get("/version", tags=tags, response_model=shapes.RasaVersion, responses=problems(shapes.RasaProblem))
    async def rasa_version() -> Json:
        """Give the version of Rasa that these endpoints follow."""
        return Json({"version": _VERSION, "minimum_compatible_version": _VERSION})


def problem(status: int, message: str) -> dict[str, Any]:
    reason = "NotAuthenticated" if status == 401 else HTTPStatus(status).phrase.replace(" ", "")
    return {
        "version": _VERSION,
        "status": "failure",
        "message": message,
        "reason": reason,
        "details": {},
        "help": None,
        "code": status,
    }


def _reply(
    text: str, ranking: list[tuple[str, float]], entities: list[dict[str, Any]], tokens: list[tuple[int, int]]
) -> dict[str, Any]:
    intents = [{"name": name, "confidence": confidence} for name, confidence in ranking]
    best = intents[0] if intents else {"name": None, "confidence": 0.0}
    return {"text": text, "intent": best, "entities": entities, "text_tokens": tokens, "intent_ranking": intents}


def _ranking(parse: Parse) -> list[tuple[str, float]]:
    if parse.ranking is None:
        return []
    return [*parse.ranking] if parse.intent is not None else [_FALLBACK, *parse.ranking]


def _entity(slot: Slot) -> dict[str, Any]:
    entity = {
        "entity": slot.label,
        "start": slot.start,
        "end": slot.end,
        "confidence_entity": slot.confidence,
        "value": slot.value if isinstance(slot.value, str) else slot.text,
        "extractor": _EXTRACTOR,
    }
    if slot.role:
        entity |= {"role": slot.role, "confidence_role": slot.confidence}
    if entity["value"] != slot.text:
        entity["processors"] = ["EntitySynonymMapper"]
    return entity


def _button_reply(text: str) -> dict[str, Any] | None:
    """A Rasa button sends `/intent` or `/intent{"entity": "value"}`, which states its own parse."""
    if not (match := _BUTTON.fullmatch(text)):
        return None
    try:
        stated = orjson.loads(match["entities"] or "{}")
        orjson.dumps([[[stated]]])  # it reads JSON that is nested more deeply than it writes
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        return None
    start, end = match.span("entities")
    entities = [
        {"entity": name, "start": start, "end": end, "value": value}
        for name, values in stated.items()
        for value in (values if isinstance(values, list) else [values])
    ]
    return _reply(text, [(match["intent"], 1.0)], entities, [])
