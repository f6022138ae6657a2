"""Calling the system's C libraries, and being called back by them."""

import logging
from collections.abc import Callable, Mapping
from typing import Any, ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_log = logging.getLogger(__name__)


def declare(library: Any, signatures: Mapping[str, tuple[Any, ...]]) -> Any:
    """Each is the result's type, then the arguments'. Without them, ctypes cuts a pointer to 32 bits."""
    for name, (result, *arguments) in signatures.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library


def guarded(callback: Callable[_Arguments, _Result], fallback: _Result) -> Callable[_Arguments, _Result]:
    """An exception that reached the system would end the process, or leave it with a random result."""

    def call(*arguments: _Arguments.args, **named: _Arguments.kwargs) -> _Result:
        try:
            return callback(*arguments, **named)
        except Exception:
            _log.exception("Unexpected error")
            return fallback

    return call
