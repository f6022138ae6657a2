"""Failures that a user can act on: each has a code for scripts, a cause and a remedy."""

from typing import Self


class WherewasiError(Exception):
    code = "failed"
    reason = ""
    """Finer than the code, where a program acts on the difference."""

    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def because(self, reason: str) -> Self:
        self.reason = reason
        return self


class InvalidError(WherewasiError):
    code = "invalid"


class NotFoundError(WherewasiError):
    code = "not_found"


class ForbiddenError(WherewasiError):
    code = "forbidden"


class UnavailableError(WherewasiError):
    code = "unavailable"
