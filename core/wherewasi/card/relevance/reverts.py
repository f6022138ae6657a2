"""Which new commits a later one has undone."""

import re
from collections.abc import Mapping, Sequence

from wherewasi.git.commit_patches import CommitPatches
from wherewasi.git.new_commits import NewCommit

_BY_ID = re.compile(r"This reverts commit ([0-9a-f]{40,64})")
# A forge that squashes keeps only the subject, and adds the pull request's number.
_BY_SUBJECT = re.compile(r'Revert "(.+)"(?: \([#!]\d+\))?')
_NUMBER = re.compile(r" \([#!]\d+\)$")


def undone_commits(commits: Sequence[NewCommit], read: Mapping[str, CommitPatches]) -> set[str]:
    """Return the ids of the reverted commits. Give the newest first. A reverted revert undoes none."""
    undone: set[str] = set()
    subjects: set[str] = set()
    for each in commits:
        subject = _NUMBER.sub("", each.subject)
        if each.commit in undone or subject in subjects:
            undone.add(each.commit)
            subjects.discard(subject)
            continue
        if each.commit in read:
            undone.update(_BY_ID.findall(read[each.commit].body))
        if quoted := _BY_SUBJECT.fullmatch(each.subject):
            subjects.add(_NUMBER.sub("", quoted[1]))
    return undone
