"""The JSON that goes in and comes out. Requests are checked against these classes; replies are only described."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError

from farman.schema import MAX_UTTERANCE_CHARS

MAX_BATCH_TEXTS = 1000
MAX_BODY_BYTES = 1 << 20

Utterance = Annotated[str, Field(max_length=MAX_UTTERANCE_CHARS)]


class ParseRequest(BaseModel):
    """One `text` or many `texts`. With a `threshold`, the model abstains below that confidence; 0 never does."""

    model_config = ConfigDict(
        strict=True,
        extra="allow",  # refused below, since "forbid" stalls on a body that is all unknown fields
        json_schema_extra={
            "additionalProperties": False,
            "oneOf": [
                {"required": ["text"], "properties": {"text": {"type": "string"}}},
                {"required": ["texts"], "properties": {"texts": {"type": "array"}}},
            ],
        },
    )

    text: Utterance | None = None
    texts: Annotated[list[Utterance], Field(max_length=MAX_BATCH_TEXTS)] | None = None
    threshold: Annotated[float, Field(ge=0, le=1)] | None = None

    @model_validator(mode="after")
    def _check_fields(self) -> Self:
        for name in self.model_extra or ():
            message = 'The field "{name}" is unknown. Give "text" or "texts", and perhaps "threshold"'
            raise PydanticCustomError("unknown", message, {"name": name})
        if (self.text is None) == (self.texts is None):
            raise PydanticCustomError("one_or_many", 'Give either "text" (a string) or "texts" (a list of them)')
        return self


class TextRequest(BaseModel):
    """One utterance. Other fields, such as Rasa's `message_id`, are ignored."""

    text: Utterance


class Problem(BaseModel):
    detail: str


class Health(BaseModel):
    status: Literal["ok"]


class Quantity(BaseModel):
    """An amount in SI units, or a plain number when `unit` is null."""

    amount: float
    unit: str | None


class Point(BaseModel):
    x: float
    y: float


class Slot(BaseModel):
    """`start` and `end` count code points of the text as it was sent."""

    label: str
    start: int
    end: int
    text: str
    confidence: float
    value: Quantity | Point | str
    role: str | None = None


class Ranked(BaseModel):
    intent: str
    confidence: float


class Parse(BaseModel):
    """`intent` is null when the model abstains. A model that has only slots gives only `text` and `slots`."""

    text: str
    intent: str | None = None
    confidence: float | None = None
    ranking: list[Ranked] | None = None
    slots: list[Slot]


class Pose(BaseModel):
    x_m: float
    y_m: float
    yaw_rad: float


class Motion(BaseModel):
    """A turn or a straight move that carries out part of `steps[step]`, and the pose where it ends."""

    step: int
    action: Literal["move", "turn"]
    distance_m: float | None = None
    angle_rad: float | None = None
    pose: Pose


class Plan(BaseModel):
    """The object of `farman drive --json`, from the starting pose, with the motions that carry it out."""

    text: str
    refused: str | None
    steps: list[dict[str, Any]]
    assumed: list[str]
    pose: Pose
    motions: list[Motion]
    parses: list[Parse] = Field(description="The model's reading of each command in the text.")


class Model(BaseModel):
    name: str
    language: str | None
    intents: list[str]
    labels: list[str]
    robot: bool = Field(description="Whether `/plan` is served.")
    examples: list[str] = Field(description="Sentences that the model's builder or the server's owner chose to show.")
    intent_phrases: list[str] = Field(description="Where there are none: intent names that the model reads rightly.")
    training: dict[str, Any] = Field(description="The recipe, seed, data hash, versions and held-out scores.")


class RasaIntent(BaseModel):
    name: str | None
    confidence: float


class RasaEntity(BaseModel):
    entity: str
    start: int
    end: int
    value: Any
    role: str | None = None
    confidence_entity: float | None = None


class RasaParse(BaseModel):
    text: str
    intent: RasaIntent
    entities: list[RasaEntity]
    text_tokens: list[tuple[int, int]]
    intent_ranking: list[RasaIntent]


class RasaStatus(BaseModel):
    model_file: str
    model_id: str
    num_active_training_jobs: int


class RasaVersion(BaseModel):
    version: str
    minimum_compatible_version: str


class RasaProblem(BaseModel):
    version: str
    status: Literal["failure"]
    message: str
    reason: str
    code: int
