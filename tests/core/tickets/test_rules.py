"""The merge rules, as the hub judges them on each database."""

import threading
from concurrent.futures import ThreadPoolExecutor

from tests.support.crews import Mate, refusal
from tests.support.tickets import KEY, Worker, workers
from wherewasi.model import limits
from wherewasi.model.errors import WherewasiError
from wherewasi.teams import create, members
from wherewasi.teams.client import opened
from wherewasi.tickets import write

LONG = "The gateway retries a failed charge three times with a growing pause and then gives up for the day"
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def at_once(*calls):
    gate = threading.Barrier(len(calls))

    def run(call):
        gate.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def test_ones_own_memory_is_inserted_deduped_updated_deleted_and_restored(crew_on_each):
    (ana,) = workers(crew_on_each)
    assert ana.remember("three retries", "r", "decision")["result"] == "inserted"
    assert ana.remember(" three retries\n", "r")["result"] == "deduped"
    assert ana.remember("three retries", "elsewhere", "note")["source_ref"] == "r"
    updated = ana.remember("five retries", "r")
    assert (updated["result"], updated["archived_revision"], updated["kind"]) == ("updated", 1, "decision")
    assert ana.remember("five retries", "r", "note")["archived_revision"] == 2
    assert [ana.delete("r")["result"] for _ in range(2)] == ["deleted", "deduped"]
    assert ana.held() == {}
    assert ana.restore("r", 1)["undeleted"]
    history = ana.history("r")
    assert [history["current"][name] for name in ("body", "kind", "revision")] == [
        "three retries",
        "decision",
        5,
    ]
    assert [(it["revision"], it["restorable"]) for it in history["revisions"]] == [
        *((4, False), (3, True), (2, True), (1, True))
    ]
    for revision in (0, 4, 6):
        assert refusal(ana.restore, "r", revision) == ("not_found", "REVISION_NOT_FOUND")
    given = ana.remember("no ref")["source_ref"]
    assert ana.correct(given, "a ref after all")["updated"]


def test_no_kind_of_write_overrides_a_teammate_unreviewed(crew_on_each):
    ana, bo = workers(crew_on_each, "bo")
    bo.remember("first", "r", "note")
    bo.remember("second", "r")
    attempts = [
        *(ana.remember("mine", "r", kind) for kind in ("research", "decision", "note", "learning")),
        ana.remember("second", "r", "decision"),
        ana.correct("r", "mine", learning="lesson"),
        ana.delete("r"),
        ana.restore("r", 1),
    ]
    assert {(it["result"], it["conflict_reason"]) for it in attempts} == {
        ("redundant_candidate", "source_ref_override")
    }
    assert (ana.held(), ana.reviews()) == ({"r": ("second", "bo")}, [])
    assert ana.remember("second", "r")["deduped"]
    assert ana.remember("mine", "r", force=True)["updated"]
    assert refusal(bo.remember, "back", "r", force=True) == ("forbidden", "NOT_ALLOWED")
    assert bo.restore("r", 2)["redundant_candidate"]


def test_a_deleted_ref_is_free_but_its_words_are_not(crew_on_each):
    ana, bo = workers(crew_on_each, "bo")
    ana.remember("withdrawn", "a")
    ana.delete("a")
    assert bo.restore("a", 1)["redundant_candidate"]
    assert bo.remember("anew", "a")["undeleted"]
    assert bo.restore("a", 1)["redundant_candidate"]
    ana.delete("a", force=True)
    assert bo.restore("a", 3)["redundant_candidate"]
    ana.restore("a", 3, force=True)
    assert bo.held() == {"a": ("anew", "bo")}


def test_nearly_the_same_words_are_a_conflict_within_a_ticket(crew_on_each):
    ana, bo = workers(crew_on_each, "bo")
    ana.remember(LONG, "r")
    again = LONG.replace("three", "four")
    met = bo.remember(again, "new")
    assert (met["conflict_reason"], [it["source_ref"] for it in met["matches"]]) == (
        "semantic_duplicate",
        ["r"],
    )
    assert bo.remember("The gateway logs each failed charge")["result"] == "inserted"
    assert Worker(bo.mate, "PAY-2").remember(again)["result"] == "inserted"
    ana.approve(bo.remember(again, "new", review=True)["pending_id"])
    assert bo.held()["r"] == (again, "bo")
    assert ana.remember(LONG, "beside", force=True)["source_ref"] == "beside"


def test_a_correction_and_its_learning_go_together(crew_on_each):
    ana, bo = workers(crew_on_each, "bo")
    ana.remember("in tox", "r", "decision")
    done = ana.correct("r", "in the server", was_wrong="said tox")
    assert (done["kind"], done["learning"]["kind"]) == ("decision", "learning")
    assert bo.held()["r/learning"] == ("Was wrong: said tox\nPrefer: in the server", "ana")
    ana.approve(bo.correct("r", "in the client", review=True)["pending_id"])
    # The memory is now bo's, and the learning still ana's.
    assert bo.correct("r", "in both", learning="look twice")["matches"][0]["source_ref"] == "r/learning"
    assert bo.held()["r"] == ("in the client", "bo")
    ana.approve(bo.correct("r", "in both", learning="look twice", review=True)["pending_id"])
    assert ana.held() == {"r": ("in both", "bo"), "r/learning": ("look twice", "bo")}
    assert refusal(bo.correct, "r", "x", kind="learning")[0] == "invalid"
    assert refusal(bo.correct, "typo", "x") == ("not_found", "MEMORY_NOT_FOUND")


def test_two_who_override_at_once_both_queue_and_only_one_can_be_approved(crew_on_each):
    ana, bo, cy = workers(crew_on_each, "bo", "cy")
    ana.remember("old", "r")
    asked = at_once(lambda: bo.remember("bo's", "r", review=True), lambda: cy.delete("r", review=True))
    first, second = (each["pending_id"] for each in asked)
    assert bo.remember("bo's", "r", review=True)["pending_id"] == first
    assert (len(ana.reviews()), [it["id"] for it in cy.reviews()]) == (2, [second])
    assert refusal(bo.approve, first) == refusal(bo.reject, second) == ("forbidden", "NOT_ALLOWED")
    assert ana.approve(first, "fine")["archived_revision"] == 1
    assert refusal(ana.approve, first) == refusal(bo.reject, first) == ("invalid", "REVIEWED")
    assert refusal(ana.approve, second) == ("invalid", "TARGET_CHANGED")
    assert [it["target_changed"] for it in ana.reviews()] == [True]
    assert cy.reject(second)["status"] == "rejected"
    current = cy.history("r")["current"]
    assert (current["body"], current["author_name"], current["applied_by"]) == ("bo's", "bo", "ana")
    assert [(it["reviewed_by"], it["review_note"]) for it in bo.reviews("approved")] == [("ana", "fine")]


def test_of_writes_and_approvals_that_race_one_wins(crew_on_each):
    ana, bo, cy = workers(crew_on_each, "bo", "cy")
    results = at_once(lambda: bo.remember("bo's", "new"), lambda: cy.remember("cy's", "new"))
    assert sorted(it["result"] for it in results) == ["inserted", "redundant_candidate"]
    ana.remember("old", "r")
    asked = [each.remember(f"change {number}", "r", review=True) for number, each in enumerate((bo, cy))]
    ana.mate.do(members.set_role, "bo", "owner")

    def verdict(owner, request):
        try:
            return owner.approve(request["pending_id"])["status"]
        except WherewasiError as error:
            return error.reason

    verdicts = at_once(lambda: verdict(ana, asked[0]), lambda: verdict(bo, asked[1]))
    assert sorted(verdicts) == ["TARGET_CHANGED", "approved"]
    assert cy.history("r")["current"]["revision"] == 2


def test_deleting_and_restoring_are_reviewed_and_a_demoted_author_is_not_approved(crew_on_each):
    ana, bo = workers(crew_on_each, "bo")
    ana.remember("old", "r")
    ana.approve(bo.delete("r", review=True)["pending_id"])
    assert ana.held() == {}
    ana.approve(bo.restore("r", 1, review=True)["pending_id"])
    assert ana.held() == {"r": ("old", "ana")}
    waiting = bo.remember("new", "r", review=True)["pending_id"]
    ana.mate.do(members.set_role, "bo", "viewer")
    assert refusal(ana.approve, waiting) == ("forbidden", "SUBMITTER_GONE")
    writes = (
        lambda: bo.remember("x"),
        lambda: bo.correct("r", "x", review=True),
        lambda: bo.delete("r", review=True),
        lambda: bo.restore("r", 1),
        lambda: bo.do(write.attach),
    )
    assert {refusal(each) for each in writes} == {("forbidden", "NOT_ALLOWED")}
    assert bo.bodies() == ["old"]


def test_what_is_another_teams_is_not_found(crew_on_each):
    ana, bo = workers(crew_on_each, "bo")
    memory = ana.remember("ours", "r")
    waiting = bo.remember("changed", "r", review=True)["pending_id"]
    create.create(bo.engine, "other")
    there = Worker(Mate(bo.engine, "other"))
    assert (there.bodies(), there.reviews()) == ([], [])
    for ref in ("r", memory["id"]):
        assert refusal(there.history, ref) == refusal(there.delete, ref) == ("not_found", "MEMORY_NOT_FOUND")
    assert refusal(there.approve, waiting) == ("not_found", "REVIEW_NOT_FOUND")
    with opened(bo.engine, there.mate.team) as team:
        for action in ("approve_review", "reject_review"):
            assert refusal(team.call, action, pending_id=waiting) == ("not_found", "REVIEW_NOT_FOUND")
    assert ana.held() == {"r": ("ours", "ana")}


def test_the_hub_refuses_bad_input_whatever_the_client_checks(crew_on_each, monkeypatch):
    (ana,) = workers(crew_on_each)
    wrongs = {
        "BODY_REQUIRED": {"body": " \n"},
        "BODY_TOO_LONG": {"body": "x " * limits.TICKET_BODY_CHARS},
        "INVALID_KIND": {"kind": "gossip"},
        "INVALID_TICKET": {"ticket": "../PAY-1"},
        "INVALID_SOURCE_REF": {"source_ref": "r\u200b"},
        "SECRET_IN_CHECKPOINT": {"body": f"use {TOKEN}"},
    }
    with opened(ana.engine, ana.mate.team) as team:
        for reason, wrong in wrongs.items():
            fields = {"ticket": KEY, "body": "fine"} | wrong
            assert refusal(team._ask, "remember_on_ticket", **fields) == ("invalid", reason)
        for url in ("javascript:alert(1)", "https://me@example.com/"):
            assert refusal(team._ask, "attach_ticket", ticket=KEY, url=url) == ("invalid", "INVALID_URL")
    assert ana.recall()["initiative"] is None
    ana.remember("nul \0, \udce9 and 缓存", "缓存")
    assert ana.bodies() == ["nul \0, \\xe9 and 缓存"]
    monkeypatch.setattr(limits, "TICKET_MEMORIES", 1)
    assert refusal(ana.remember, "another") == ("invalid", "TICKET_FULL")
    assert ana.remember("shorter", "缓存")["updated"]
