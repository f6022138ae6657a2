"""Telling a prompt that sets a task from one that only says "yes"."""

import re

_SMALL_TALK = frozenset(
    """
    a again ahead all alright an and approve approved both but can carry commit continue cool correct could
    do does done exactly fine first for go going good great hello hey hi i is it its it's just keep let's lets
    lgtm like looks makes me more next nice no nope not now of ok okay on one option perfect please proceed
    push resume retry right run second sense so sounds step still stop sure thank thanks that that's the them
    then these this those to too try up wait well what with work worked works y yeah yep yes you
    """.split()
)
_FEWEST_WORDS = 3
# In a script without spaces, a polite "please go on" has about this many.
_FEWEST_LETTERS = 7


def task_in(prompt: str) -> str | None:
    """Return the prompt, or None if it has no substance."""
    words = re.findall(r"[\w']+", prompt.casefold())
    telling = [word for word in words if word not in _SMALL_TALK and not word.isdecimal()]
    has_words = len(telling) > 1 or (bool(telling) and len(words) >= _FEWEST_WORDS)
    is_unspaced = any(len(word) >= _FEWEST_LETTERS and word[0] >= "\u0e00" for word in telling)
    is_bare_command = prompt.startswith("/") and len(prompt.split()) == 1
    return prompt if (has_words or is_unspaced) and not is_bare_command else None
