"""Tool tips that show text as it is."""

# The `html` module would cost the tray half a megabyte, for its table of entities.
_AS_MARKUP = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\n": "<br>"})


def plain_tool_tip(text: str) -> str:
    """Return markup that holds only this text, since a tool tip guesses whether it was given markup."""
    return f"<p>{text.translate(_AS_MARKUP)}</p>"
