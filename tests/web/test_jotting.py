"""A thought typed on the phone reaches its branch once, whatever the connection does."""

import pytest
from playwright.sync_api import expect

from wherewasi.model import limits

NOTES = "**/v1/notes"


@pytest.fixture
def phone(phone, noted):
    phone.pair().open_card("stale cache")
    return phone


def test_a_thought_and_its_next_step_become_the_card(phone, me, repo):
    expect(phone.page.get_by_role("button", name="Save")).to_be_disabled()
    phone.box.fill("the key lacks the user")
    phone.press("Add a next step")
    phone.page.keyboard.type("add it")
    phone.page.keyboard.press("Enter")

    phone.sees_heading("the key lacks the user")
    expect(phone.box).to_have_value("")
    card = me.card(repo)
    assert (card.hypothesis, card.next, card.files[0].path) == ("the key lacks the user", "add it", "cart.py")
    assert "wherewasi draft" not in phone.stored()
    assert "wherewasi outbox" not in phone.stored()


def test_a_thought_goes_to_the_card_s_branch_and_not_the_checked_out_one(phone, me, repo):
    repo.git("switch", "--quiet", "--create", "fix/other")
    me.capture(repo, "something else")
    phone.jot("for main")
    phone.sees_heading("for main")
    assert (me.note(repo, "main"), me.note(repo)) == ("for main", "something else")


@pytest.mark.parametrize("is_known", [False, True], ids=["unnoticed", "noticed"])
def test_a_thought_goes_to_the_branch_that_now_has_the_name(phone, me, repo, is_known):
    repo.git("switch", "--quiet", "--create", "fix")
    me.capture(repo, "the first try")
    phone.press("Back")
    phone.open_card("the first try")
    repo.git("switch", "--quiet", "main")
    repo.git("branch", "--delete", "--force", "fix")
    repo.commit("Move on")
    repo.git("switch", "--quiet", "--create", "fix")
    if is_known:
        me.capture(repo)

    for text in ("the second try", "and once more"):
        phone.jot(text)
        phone.sees_heading(text)
        assert me.note(repo) == text
    phone.sees_no("the first try")


def test_a_half_typed_thought_survives_a_reload_and_is_listed(phone, jotted):
    phone.box.fill("half a tho")
    phone.page.reload()
    expect(phone.box).to_have_value("half a tho")
    phone.press("Back")
    phone.sees("Not sent yet", "shop · main", "half a tho")
    assert jotted() == []


def test_a_thought_saved_offline_goes_when_the_connection_returns(phone, jotted):
    phone.context.set_offline(True)
    phone.jot("in a tunnel")
    phone.sees("Not sent.", "The note is kept on this phone.")
    assert jotted() == []
    phone.context.set_offline(False)
    phone.sees_heading("in a tunnel")
    assert jotted() == ["in a tunnel"]


@pytest.mark.parametrize("again", ["reload", "retype", "edit"])
def test_a_thought_whose_reply_was_lost_is_not_saved_twice(phone, served, jotted, again):
    next_held = phone.hold(NOTES)
    phone.jot("only once")
    route = next_held()
    served.post("/v1/notes", **route.request.post_data_json)
    route.abort()
    phone.sees("Not sent.")
    phone.page.unroute(NOTES)

    if again == "reload":
        phone.page.reload()
    else:
        if again == "edit":
            phone.press("Edit")
            phone.box.fill("only once, I think")
        phone.jot("only once ")

    phone.sees("Saved")
    phone.sees_no("Not sent")
    assert jotted() == ["only once"]


def test_what_is_typed_while_a_thought_is_on_its_way_is_a_thought_of_its_own(phone, jotted):
    next_held = phone.hold(NOTES)
    phone.jot("first")
    phone.box.press("Enter")
    phone.page.keyboard.type("second")
    next_held().continue_()
    phone.sees_heading("first")
    phone.page.unroute(NOTES)

    phone.page.reload()
    expect(phone.box).to_have_value("second")
    phone.press("Save")

    phone.sees_heading("second")
    assert jotted() == ["second", "first"]


def test_a_refused_thought_stays_in_the_box_with_the_cause(phone, jotted, monkeypatch):
    monkeypatch.setattr(limits, "NOTE_INPUT_BYTES", 10)
    phone.jot("more than ten bytes")
    phone.sees("Not sent. The note is over", "Keep long text in a file")
    expect(phone.box).to_have_value("more than ten bytes")
    assert jotted() == []


def test_a_full_phone_says_so_and_still_sends(phone, jotted):
    phone.page.evaluate(
        """() => {
            for (let size = 1 << 22, key = 0; size; ) {
                try { localStorage.setItem(key++, "x".repeat(size)); } catch { size >>= 1; }
            }
        }"""
    )
    phone.box.fill("fits once the cards are gone")
    assert phone.page.evaluate("Object.values(localStorage).some((it) => it.includes('fits once'))")
    phone.box.fill("long " * 2000)
    phone.sees("no room to keep the note")
    phone.press("Save")
    phone.sees("Saved")
    assert len(jotted()) == 1


def test_an_aside_goes_under_the_note_and_is_ticked_off(phone, me, repo):
    phone.jot("+ email the bank")
    expect(phone.page.get_by_role("list", name="Asides")).to_contain_text("email the bank")
    assert (me.note(repo), me.card(repo).asides) == ("stale cache", ["email the bank"])
    phone.press("Tick off: email the bank")
    phone.sees_no("email the bank")
    assert me.card(repo).asides == []
