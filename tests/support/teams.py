"""A user who has left a branch, and a teammate who goes on working at the origin."""

from dataclasses import dataclass
from pathlib import Path

from tests.support.disk import numbered_lines
from tests.support.repos import Files, Repo
from tests.support.users import User
from wherewasi.explore import pipeline
from wherewasi.model.cards import Card

FILE = "auth/token.py"
TEXT = numbered_lines(40)
MATE = "Mate <mate@example.com>"


def edited(number: int, text: str) -> str:
    return TEXT.replace(f"line {number}\n", f"{text}\n")


@dataclass
class Team:
    me: User
    mine: Repo
    origin: Repo

    @classmethod
    def start(cls, me: User, folder: Path, files: Files | None = None) -> "Team":
        """The user is on `fix`, with line 3 edited and not committed. Nothing is captured yet."""
        origin = Repo.new(folder / "origin")
        origin.commit("Add the token", {FILE: TEXT, "other.txt": "other\n", **(files or {})})
        mine = origin.clone(folder / "mine")
        mine.git("switch", "--quiet", "-c", "fix")
        mine.write({FILE: edited(3, "mine")})
        return cls(me, mine, origin)

    def configure(self, *sources: str, more: str = "", **endpoints: str) -> "Team":
        """Every source that could call out must be given its endpoints."""
        listed = "".join(f'{name} = "{url}"\n' for name, url in endpoints.items())
        home = self.me.engine.home
        home.data_dir.mkdir(exist_ok=True)
        home.config_file.write_text(
            f'credentials = "file"\n[embeddings]\nprovider = "off"\n'
            f"[explore]\nsources = {list(sources)}\n{more}\n[explore.endpoints]\n{listed}"
        )
        assert not self.me.engine.reload_settings().problems
        return self

    def leave(self, note: str = "stale tokens") -> "Team":
        self.me.capture(self.mine, note)
        return self

    def they_commit(self, message: str, files: Files | None = None, fetch: bool = True) -> str:
        self.origin.write(files or {})
        self.origin.git("add", "--all")
        self.origin.git("commit", "--quiet", "--allow-empty", f"--author={MATE}", "--message", message)
        if fetch:
            self.mine.git("fetch", "--quiet")
        return self.origin.git("rev-parse", "HEAD")

    def card(self) -> Card:
        return self.me.card(self.mine)

    def changes(self, kind: str | None = None) -> list[str]:
        return [each.text for each in self.card().moved.changes if kind in (None, each.kind)]

    def explore(self, topic: str | None = None, **options) -> pipeline.Explored:
        return pipeline.explore(self.me.engine, self.mine.path, topic, **options)

    def plan(self, source: str, topic: str | None = None) -> pipeline.Planned:
        return next(it for it in pipeline.plan(self.me.engine, self.mine.path, topic) if it.source == source)


def outcome(explored: pipeline.Explored, source: str):
    return next(each for each in explored.outcomes if each.name == source)
