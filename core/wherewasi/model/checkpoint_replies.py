"""The fields that a checkpoint's context and artifacts may have in a reply."""

from typing import TypedDict


class Context(TypedDict):
    what: str
    where: str
    why: str
    verification: str
    remaining: str
    review_focus: str
    addresses: list[str]
    evidence: list[str]


class PullRequest(TypedDict):
    number: int
    url: str


class Artifact(TypedDict):
    kind: str
    url: str
    repo: str | None
    branch: str | None
    commit: str
    uncommitted_changes: bool
    stage: str
    pr: PullRequest | None
    release: str | None
