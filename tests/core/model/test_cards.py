from pathlib import Path

from msgspec.structs import fields

from wherewasi.model.alerts import Alert
from wherewasi.model.cards import Card
from wherewasi.model.coverage import Coverage
from wherewasi.model.places import Branch, Checkout, Place, Project
from wherewasi.model.snapshots import ChangedFile
from wherewasi.model.upstream_changes import Change, UpstreamChanges
from wherewasi.model.work import Work

PLACE = Place(Checkout("c", Path("shop"), "r", Project("p", "shop")), Branch("b", "main"))
SHOWN = {"base", "base_is_default", "state", "drafted", "away_seconds", "totals", "snapshot_count", "left_at"}


class LaterCard(Card, frozen=True):
    added_later: str = ""


def test_a_concealed_card_has_no_field_that_is_not_known_to_be_safe():
    optional = {each.name for each in fields(LaterCard) if not each.required}
    given = dict.fromkeys(optional - SHOWN, "wombat") | {
        "files": (ChangedFile("a.py", "modified", 1, anchor="wombat", old_path="wombat"),),
        "alerts": tuple(Alert(kind, "wombat", "Act", "an id", "wombat") for kind in ("conflict", "blocker")),
        "work": Work("committed", elsewhere="on fix"),
        "moved": UpstreamChanges(
            (Change("commit", "wombat", "wombat"),), 2, ("main",), unchecked=("wombat",)
        ),
    }
    concealed = LaterCard(PLACE, 0, Coverage("gap", ()), **given).concealed()
    assert "wombat" not in repr(concealed)
    assert (concealed.files, len(concealed.moved.changes)) == ((ChangedFile("a.py", "modified", 1),), 1)
