"""What a browser may send. Anything else is refused before it reaches the inbox."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from altlexdb.campaigns.settings import MAX_SET_SIZE, MAX_TASK_CHARACTERS

MAX_REQUEST_BYTES = 256 * 1024
MAX_SPANS = 500

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=128, pattern=r"^\P{Cc}*$")]
Offset = Annotated[int, Field(ge=0, le=MAX_TASK_CHARACTERS)]


class Message(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class Start(Message):
    worker: Name
    session: Name
    label: Name | None = None


class Answer(Message):
    """Spans in code points, where none means "nothing to mark"; or a choice about a connective."""

    spans: Annotated[list[tuple[Offset, Offset]], Field(max_length=MAX_SPANS)] = []
    choice: Literal["none", "reason", "result"] | None = None


class Work(Message):
    """A draft or a submission. Null stands for a task without an answer, and a later draft has a higher revision."""

    token: Name
    answers: Annotated[list[Answer | None], Field(max_length=MAX_SET_SIZE)]
    revision: Annotated[int, Field(ge=0, lt=2**53)] = 0
