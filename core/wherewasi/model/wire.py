"""The two names that `net.server.json_replies` still imports from here."""

from wherewasi.model.json_output import compact_json, valid_json

__all__ = ["compact_json", "valid_json"]
