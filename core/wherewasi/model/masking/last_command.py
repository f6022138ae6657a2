"""Makes a shell command fit to store."""

from wherewasi.model import limits
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.masking.source import Syntax
from wherewasi.model.text import one_line, shorten


def mask_command(text: str) -> str:
    """Return the command on one line, and short. Masking comes first, since a cut could split a secret."""
    # Some rules need the lines as they were typed, and others need them joined.
    text = mask_secrets(text[: 20 * limits.COMMAND_CHARS])
    text = one_line(text.replace("\\\n", " ")).strip()
    return shorten(mask_secrets(text, Syntax.COMMAND), limits.COMMAND_CHARS)
