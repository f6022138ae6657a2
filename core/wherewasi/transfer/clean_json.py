"""Making JSON from a file as safe to store as what the program writes itself."""

import math
from collections.abc import Callable
from typing import Any

from wherewasi.model import limits
from wherewasi.model.errors import InvalidError


def cleaned(value: Any, clean: Callable[[str], str], depth: int = 0) -> Any:
    """With `clean` applied to every text. Refuses what could not be printed as JSON again."""
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, float) and not math.isfinite(value):
        raise InvalidError(
            "It holds NaN or an infinite number, which JSON does not allow.", "Write null instead."
        )
    if depth > limits.IMPORT_DEPTH:
        raise InvalidError(f"It nests more than {limits.IMPORT_DEPTH} levels deep.", "Flatten it.")
    if isinstance(value, dict):
        return {clean(key): cleaned(each, clean, depth + 1) for key, each in value.items()}
    if isinstance(value, list):
        return [cleaned(each, clean, depth + 1) for each in value]
    return value
