"""What a new commit has to do with the user's work."""

from msgspec import Struct

MAY_DO_THIS = "May already do this: "
_NAMED_WORDS = 5
_ALIKE = 0.4


class Relevance(Struct, frozen=True, kw_only=True):
    shares_lines: bool = False
    function: str | None = None
    """One that the user changed too."""
    words: tuple[str, ...] = ()
    """Those of the user's note that it has."""
    likeness: float = 0
    """How far it seems to do the user's work, by its code, its words and its place. 1 is much alike."""
    may_do_this: bool = False
    """It is true of one commit at most."""
    near: tuple[str, int] | None = None
    """The path and the line at which it comes nearest to the user's edits."""

    @property
    def is_related(self) -> bool:
        return self.likeness >= _ALIKE or self.shares_lines or bool(self.function or self.words)

    @property
    def order(self) -> tuple[bool, bool, bool, float]:
        """Return a key by which the most relevant sorts last."""
        return self.may_do_this, self.shares_lines, self.function is not None, self.likeness

    @property
    def reason(self) -> str:
        """Say it in sentences, if there is anything to say."""
        sentences = []
        if self.shares_lines:
            where = f", in {self.function}" if self.function else ""
            sentences.append(f"It changes the same lines as you{where}.")
        elif self.function:
            sentences.append(f"It changes {self.function}, as you do.")
        elif self.likeness >= _ALIKE and not self.words:
            sentences.append("Its code is much like yours.")
        if self.words:
            sentences.append(f"It shares words with your note: {', '.join(self.words[:_NAMED_WORDS])}.")
        return " ".join(sentences)
