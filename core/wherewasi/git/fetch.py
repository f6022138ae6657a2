"""Fetching a remote's branches so that no ref of the user's appears or moves, and nothing is asked."""

import os
import re
import threading

from msgspec import Struct

from wherewasi.git.new_commits import present
from wherewasi.git.repository import Repository
from wherewasi.git.runner import Git, GitResult
from wherewasi.model import limits
from wherewasi.model.errors import UnavailableError
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.text import one_line, shorten

_NEVER_ASK = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}
_ABOUT_SIGNING_IN = re.compile(r"username|password|passphrase|authenticat|permission denied|host key", re.I)
_CONFIG = {
    "core.askPass": "",
    "credential.interactive": "false",
    "core.hooksPath": os.devnull,
    "core.fsmonitor": "false",
}
# An empty refmap is what keeps refs/remotes still, and with it the promise of `--force-with-lease`.
_QUIETLY = (
    "--refmap= --no-write-fetch-head --no-tags --no-prune --no-recurse-submodules --no-auto-maintenance "
    "--no-write-commit-graph --quiet"
).split()


class RemoteBranch(Struct, frozen=True):
    remote: str
    there: str
    """Its full name on the remote."""
    here: str
    """The ref that tracks it, or would."""


class RemoteTips(Struct, frozen=True):
    default: str | None
    """The full name of the branch that the remote's HEAD names."""
    tips: dict[str, str]
    """The commit of each wanted branch that it still has, by full name."""


def fetch_tips(repository: Repository, remote: str, wanted: list[str], stop: threading.Event) -> RemoteTips:
    """Ask a remote for its default branch and the wanted ones, and fetch the latter's objects only."""
    git = Git(repository.root, _CONFIG, _NEVER_ASK)

    def call(*arguments: str) -> str:
        result = git.run_remote(*arguments, seconds=limits.FETCH_SECONDS, stop=stop)
        if result.status:
            raise _failure(repository, remote, result)
        return result.output

    listed = [
        line.split("\t") for line in call("ls-remote", "--symref", "--", remote, "HEAD", *wanted).splitlines()
    ]
    default = next(
        (row[0].removeprefix("ref: ") for row in listed if row[0].startswith("ref: ") and row[-1] == "HEAD"),
        None,
    )
    tips = {row[1]: row[0] for row in listed if row[-1] in wanted and row[0].isalnum()}
    here = present(repository, tips.values())
    if lacking := [name for name, tip in tips.items() if tip not in here]:
        call("fetch", *_QUIETLY, "--", remote, *lacking)
        here = present(repository, tips.values())
    # One that was rewritten between the two calls is left empty, for next time.
    return RemoteTips(default, {name: tip if tip in here else "" for name, tip in tips.items()})


def _failure(repository: Repository, remote: str, result: GitResult) -> UnavailableError:
    cause = next((line for line in result.errors.splitlines() if line.strip()), "it was stopped")
    cause = shorten(one_line(mask_secrets(cause.removeprefix("fatal: "))), 200).rstrip(".")
    hint = (
        "Explore never asks for a password. If `git fetch` does, use a credential helper or an SSH agent."
        if _ABOUT_SIGNING_IN.search(result.errors)
        else f"`git fetch {remote}` may say more."
    )
    return UnavailableError(f"Cannot fetch from {remote} ({repository.remotes[remote]}): {cause}.", hint)
