"""Letting a phone in, what it may do, and shutting it out."""

from playwright.sync_api import expect

from wherewasi.model import limits
from wherewasi.setup import tokens


def phones(engine):
    return [each for each in tokens.listed(engine) if not each.server and not each.expires_at]


def test_a_link_pairs_one_phone_once_and_leaves_the_address(phone, new_phone, engine, noted):
    phone.page.goto(link := phone.new_link())
    phone.page.get_by_label("Name of this phone").fill("Ada's")
    assert "pair=" not in phone.page.url
    assert phones(engine) == []
    phone.press("Pair")
    phone.sees("stale cache")
    phone.page.reload()
    phone.sees("stale cache")

    other = new_phone()
    other.page.goto(link)
    other.press("Pair")
    other.sees("That link has expired, or was used already.")
    assert [(each.name, each.read_only) for each in phones(engine)] == [("Ada's", False)]


def test_a_pasted_link_pairs_after_a_wrong_one_and_an_expired_one(phone, clock):
    old = phone.new_link()
    clock.advance(limits.PAIRING_SECONDS + 1)
    phone.page.goto(phone.url)
    for pasted, answer in [
        ("hello", "That is not a pairing link."),
        (old, "That link has expired"),
        (f" {phone.new_link()} ", "Nothing saved yet"),
    ]:
        phone.page.get_by_label("Pairing link").fill(pasted)
        phone.press("Pair")
        phone.sees(answer)


def test_pairing_again_read_only_ends_the_old_token_and_takes_the_box_away(phone, engine, noted):
    phone.pair().open_card("stale cache")
    expect(phone.box).to_be_visible()

    phone.pair(read_only=True).open_card("stale cache")

    expect(phone.box).to_have_count(0)
    assert [each.read_only for each in phones(engine)] == [True]
    phone.tab("This phone")
    phone.sees("Read only")


def test_a_revoked_phone_erases_the_journal_but_not_an_unsent_note(phone, engine, me, repo, noted):
    phone.pair().keeps_cards(1)
    phone.open_card("stale cache")
    tokens.revoke(engine, "Phone")

    phone.jot("only on the phone")

    phone.sees("access has ended")
    phone.sees_no("stale cache")
    assert "stale cache" not in phone.stored()
    assert "wwi_" not in phone.stored()
    phone.pair().has_sent_all()
    assert me.note(repo) == "only on the phone"


def test_unpairing_warns_of_unsent_notes_then_revokes_and_erases(phone, engine, noted):
    phone.pair().open_card("stale cache")
    phone.box.fill("half a thought")
    phone.press("Back")
    phone.tab("This phone")
    phone.press("Unpair…")
    phone.sees("1 unsent note will be lost")
    phone.press("Unpair")
    phone.sees_heading("Pair this phone")
    assert (phone.stored(), phones(engine)) == ("{}", [])


def test_unpairing_offline_says_that_the_token_still_works(phone, engine):
    phone.pair().tab("This phone")
    phone.context.set_offline(True)
    phone.press("Unpair…")
    phone.press("Unpair")
    phone.sees("until you revoke it on your computer")
    phone.press("Erase from this phone")
    phone.sees_heading("Pair this phone")
    assert (phone.stored(), len(phones(engine))) == ("{}", 1)


def test_on_ios_the_link_can_be_carried_to_the_home_screen_unspent(phone):
    phone.context.add_init_script("navigator.standalone = false")
    phone.page.goto(link := phone.new_link())
    expect(phone.page.get_by_label("The link to copy")).to_have_value(link)
