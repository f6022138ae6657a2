"""Failures that a user can act on: each has a code for scripts, a cause and a remedy."""


class WherewasiError(Exception):
    code = "failed"

    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint


class InvalidError(WherewasiError):
    code = "invalid"


class NotFoundError(WherewasiError):
    code = "not_found"


class ForbiddenError(WherewasiError):
    code = "forbidden"


class UnavailableError(WherewasiError):
    code = "unavailable"
