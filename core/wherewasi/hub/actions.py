"""What an action is: its request, who is asking, and the table that holds them all."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar, get_type_hints

from msgspec import Struct
from pydantic import BaseModel, ConfigDict, StringConstraints
from sqlalchemy import Connection

from wherewasi.hub.database import HubDatabase

Id = Annotated[str, StringConstraints(pattern=r"^[0-9a-z_-]{1,64}$")]
Hash = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
Position = Annotated[str, StringConstraints(pattern=r"^([1-9][0-9]{0,15}\.[0-9a-f]{1,32})?$")]
Sealed = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9+/=]*$", max_length=100_000)]
Answer = dict[str, Any]


class Request(BaseModel):
    # A field from a newer client is refused, as dropping it would lose what the user said.
    model_config = ConfigDict(extra="forbid", str_max_length=2**31, allow_inf_nan=False)

    @property
    def writes(self) -> bool:
        return True

    @property
    def frees_records(self) -> bool:
        return False


class Question(Request):
    @property
    def writes(self) -> bool:
        return False


class Caller(Struct, frozen=True):
    account_id: str
    name: str
    machine_id: str


class AnonymousCall(Struct, frozen=True):
    """One transaction, for someone who may have no account yet."""

    hub_database: HubDatabase
    connection: Connection
    token_hash: str
    address: str
    now: float


class Call(AnonymousCall, frozen=True):
    caller: Caller


class Action(Struct, frozen=True):
    run: Callable[[Any, Any], Answer]
    request: type[Request]
    is_open: bool = False
    least_role: str | None = None
    """Set for an action in a team."""


ACTIONS: dict[str, Action] = {}
_Run = TypeVar("_Run", bound=Callable[[Any, Any], Answer])


def action(run: _Run) -> _Run:
    """Named by its function. One that takes an `AnonymousCall` needs no account."""
    first, request, _ = get_type_hints(run).values()
    ACTIONS[run.__name__] = Action(run, request, is_open=first is AnonymousCall)
    return run
