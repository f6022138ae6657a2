"""The reply of an explore, which the command, the tool and br8n's route share."""

from typing import TypedDict

from wherewasi.model.coverage import Coverage
from wherewasi.model.findings import Finding


class SourceStatus(TypedDict):
    name: str
    status: str
    detail: str


class Claim(TypedDict):
    text: str
    findings: list[str]


class ExploreReply(TypedDict):
    findings: list[Finding]
    sources: list[SourceStatus]
    coverage: Coverage
    summary: list[Claim]
