"""Reading the optional ways in which `brain_remember` classes a memory, and their defaults."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from wherewasi.agents.session_update import cleaned
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError
from wherewasi.model.masking.mask import MASK, mask_secrets

CLASSES = "EPISODE FACT PREFERENCE DECISION TASK ARTIFACT RELATION STATE SUMMARY".split()
MODALITIES = "CONVERSATION DOCUMENT CODE FILE WEB MANUAL SYSTEM OTHER".split()
RETENTIONS = "EPISODIC DURABLE PINNED".split()
_LIKE_A_PASSWORD = "k3Yx9pQ2mZ"
_DURABLE = ("FACT", "PREFERENCE", "DECISION", "STATE", "SUMMARY")
# The first of these words in a memory's type gives its class.
_CLASS_WORDS = {
    word: kind
    for kind, words in (
        ("PREFERENCE", "PREFERENCE"),
        ("DECISION", "DECISION"),
        ("TASK", "TASK ACTION"),
        ("ARTIFACT", "FILE DOCUMENT CODE"),
        ("RELATION", "RELATION"),
        ("STATE", "STATE"),
        ("SUMMARY", "SUMMARY"),
        ("FACT", "FACT"),
        ("STATE", "PROJECT"),
    )
    for word in words.split()
}


def classing(
    memory_type: str, source_type: str, memory_class: str | None, modality: str | None, retention: str | None
) -> dict[str, str]:
    usual_class = next(
        (kind for word, kind in _CLASS_WORDS.items() if word in memory_type.upper()), "EPISODE"
    )
    kind = _one_of("memory_class", memory_class or usual_class, CLASSES)
    usual_modality = next((each for each in MODALITIES if each in source_type.upper()), "MANUAL")
    return {
        "memory_class": kind,
        "modality": _one_of("modality", modality or usual_modality, MODALITIES),
        "retention": _one_of(
            "retention", retention or ("DURABLE" if kind in _DURABLE else "EPISODIC"), RETENTIONS
        ),
    }


def checked_attributes(attributes: Mapping[str, Any]) -> Any:
    if len(json.dumps(attributes)) > limits.SESSION_SUMMARY_CHARS:
        raise InvalidError(
            f"`attributes` is over {limits.SESSION_SUMMARY_CHARS:,} characters.",
            "Put long text in `content`.",
        )
    return _masked(attributes, "")


def _masked(value: Any, name: str, under_secret: bool = False) -> Any:
    """`hunter2` looks like any word, until it is the value of `password`, or stands anywhere below it."""
    is_secret = under_secret or MASK in mask_secrets(f'{name} = "{_LIKE_A_PASSWORD}"')
    if isinstance(value, Mapping):
        return {cleaned(key, "attributes"): _masked(each, key, is_secret) for key, each in value.items()}
    if isinstance(value, list):
        return [_masked(each, name, is_secret) for each in value]
    if is_secret and value and not isinstance(value, bool):
        return MASK
    return cleaned(value, "attributes", limits.SESSION_SUMMARY_CHARS) if isinstance(value, str) else value


def _one_of(name: str, given: str, choices: Sequence[str]) -> str:
    if (chosen := given.strip().upper()) not in choices:
        raise InvalidError(f"`{name}` has an unknown value.", f"Give one of {', '.join(choices)}, or none.")
    return chosen
