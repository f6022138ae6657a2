"""What a model is given for a text."""

import re

from msgspec import Struct

from wherewasi.model import limits
from wherewasi.model.text import well_formed


class Prompts(Struct, frozen=True):
    """Some models were trained with words that tell a query from a passage, and do worse without them."""

    query: str = ""
    passage: str = ""

    @classmethod
    def usual_for(cls, model: str) -> "Prompts":
        name = model.rpartition("/")[2].lower()
        if "nomic-embed" in name:
            return cls("search_query: ", "search_document: ")
        if re.search(r"\be5[-_](small|base|large)", name):
            return cls("query: ", "passage: ")
        return cls()

    def applied(self, text: str, query: bool) -> str:
        """Never empty, and valid Unicode: tokenizers and servers refuse anything else."""
        kept = well_formed(text.strip()[: limits.EMBEDDED_CHARS]) or "."
        return (self.query if query else self.passage) + kept
