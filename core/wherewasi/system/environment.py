"""Variables that wherewasi sets for its own processes, and keeps from the user's programs."""

import os

_OWN = "WHEREWASI_OWN_VARIABLES"
# Ours would change how a Qt editor looks and where it shows.
_QT = "QT_"
_USERS_QT = {name: value for name, value in os.environ.items() if name.startswith(_QT)}


def set_own(name: str, value: str) -> None:
    """Unless the user has set it."""
    if name not in os.environ:
        os.environ.update({name: value, _OWN: f"{os.getenv(_OWN, '')} {name}".strip()})


def users_variables() -> dict[str, str]:
    own = {_OWN.upper(), *os.getenv(_OWN, "").upper().split()}
    variables = {name: value for name, value in os.environ.items() if not name.startswith(_QT)} | _USERS_QT
    return {name: value for name, value in variables.items() if name.upper() not in own}
