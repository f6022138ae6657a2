"""What a hub and its clients agree on about a team: its roles, its names, and its own kinds of entry."""

import re
import unicodedata
from collections.abc import Mapping

from msgspec import Struct

from wherewasi.model import limits
from wherewasi.model.errors import InvalidError
from wherewasi.model.ids import derived_id
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.text import one_line

VIEWER, EDITOR, OWNER = ROLES = ("viewer", "editor", "owner")
ROLE_ALIASES = {"admin": OWNER, "member": EDITOR}

TEAM = "team"
"""The entry whose id is the team's. Its body has the `name`."""
MEMBER = "member"
"""Its body has `account_id`, `name`, and `role`, which is None once they have gone."""
SEAL = "seal"
"""In each revision's body: the hub's signature, by which it takes back what a restore has lost."""


class OnConflict(Struct, frozen=True):
    """What to do if a write to a ticket meets a conflict. With neither, nothing is written."""

    review: bool = False
    force: bool = False


def member_id(account_id: str) -> str:
    return derived_id(MEMBER, account_id)


def read_role(given: str) -> str:
    role = given.strip().lower()
    if (role := ROLE_ALIASES.get(role, role)) not in ROLES:
        raise InvalidError("That is not a role.", "Give owner, editor or viewer.").because("INVALID_ROLE")
    return role


def may(role: str | None, least: str) -> bool:
    return role in ROLES and ROLES.index(role) >= ROLES.index(least)


def person_name(given: str) -> str:
    name = " ".join(one_line(given).split())
    if not name_key(name) or len(name) > limits.PERSON_NAME_CHARS:
        raise InvalidError(
            "The hub needs a name that others will see.",
            f"Give one of 1 to {limits.PERSON_NAME_CHARS} characters, with --name.",
        ).because("NAME_REQUIRED")
    return name


def team_name(given: str) -> str:
    name = "-".join(one_line(given).split())
    if not re.fullmatch(rf"[^./\\][^/\\]{{0,{limits.TEAM_NAME_CHARS - 1}}}", name):
        hint = f"Give 1 to {limits.TEAM_NAME_CHARS} characters, with no slash, and no dot at the start."
        raise InvalidError("That cannot be a team's name.", hint).because("INVALID_PROJECT_NAME")
    return name


def name_key(name: str) -> str:
    """Equal for names that differ only by case, width or what cannot be seen."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(each for each in folded if unicodedata.category(each) != "Cf").strip()


def refuse_secrets(value: object, field: str = "") -> None:
    """Masking would publish words that the user did not write, so they are asked to mend them."""
    if isinstance(value, str) and mask_secrets(value) != value:
        raise InvalidError(
            f"`{field}` holds what looks like a secret, so nothing was shared.",
            "Take it out, or say where it is kept instead.",
        ).because("SECRET_IN_INSTRUCTIONS" if field == "instructions" else "SECRET_IN_CHECKPOINT")
    if isinstance(value, Mapping):
        for name, each in value.items():
            refuse_secrets(each, name)
    elif isinstance(value, list | tuple):
        for each in value:
            refuse_secrets(each, field)
