"""Projects, cards, activity, search and entries."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.colleagues import Laptop, Teammate
from tests.support.disk import numbered_lines
from tests.support.journals import Journal
from tests.web import stories
from tests.web.stories import HYPOTHESIS, NEXT
from wherewasi.model.ids import short_id
from wherewasi.projects import watch
from wherewasi.sync import all_hubs

VISIBLE_TEXT = """(element) => {
    const [walker, range] = [document.createTreeWalker(element, NodeFilter.SHOW_TEXT), new Range()];
    let shown = "";
    while (walker.nextNode()) {
        const node = walker.currentNode;
        const edge = Math.min(...[element, node.parentElement].map((it) => it.getBoundingClientRect().right));
        for (let at = 0; at < node.length; at++) {
            range.setStart(node, at);
            range.setEnd(node, at + 1);
            if (range.getBoundingClientRect().right <= edge + 1) shown += node.data[at];
        }
    }
    return shown;
}"""


def rows(phone):
    return phone.page.locator("main").get_by_role("link")


def test_a_card_has_every_part_in_the_desktop_s_order_and_words(phone, engine, clock, tmp_path, me):
    shop = stories.interrupted_work(engine, clock, tmp_path)
    phone.pair().open_card(HYPOTHESIS)

    card, article = me.card(shop), phone.page.get_by_role("article")
    parts = ["Where you were", "While you were away", re.compile("From the agent claude-code"), "Findings"]
    expect(article.get_by_role("heading")).to_have_text([HYPOTHESIS, *parts, "Recent snapshots"])
    phone.sees("fix/session-timeout", "away 1 h", NEXT, "4+ if claims and not claims.expired():")
    phone.sees(*(each.text for each in card.moved.unseen), *card.moved.the_rest(5))
    phone.sees("Add a failing test", "Fails only after the token refresh", "Gap", card.coverage.reasons[0])
    expect(article).to_contain_text("auth/middleware.py:4+1 -1")
    link = article.get_by_role("link", name="example.org")
    expect(link).to_have_attribute("href", "https://example.org/pyjwt/changelog")

    phone.follow("middleware.py")
    diff = phone.page.get_by_role("group", name="Changes in auth/middleware.py")
    expect(diff).to_contain_text("- if claims:")
    phone.follow("Open the branch")
    phone.follow("1 breaking change")
    phone.sees("decode() now rejects", "You call decode()")
    phone.sees_no("global")


def test_projects_come_newest_first_and_a_draft_is_called_one(phone, engine, clock, tmp_path, noted):
    stories.other_work(engine, clock, tmp_path)
    phone.pair()
    expect(phone.page.get_by_role("heading", level=2)).to_have_text(["shop", "billing"])
    expect(rows(phone)).to_have_text(
        [
            re.compile("^main(just now|. min ago)stale cache"),
            "fix/rounding3 d agoRounding happens twice",
            "maindraft · 9 d agoWriting docs/install.md",
        ]
    )
    phone.open_card("Writing docs/install.md")
    phone.sees("Draft", "away 9 days")


@pytest.mark.parametrize("fate", ["merged", "squashed", "made again"])
def test_projects_drop_a_note_that_the_card_has_dropped(phone, me, repo, fate):
    repo.git("switch", "--quiet", "--create", "fix")
    repo.commit("Round the total", {"cart.py": "total = 0\n"})
    me.capture(repo, "rounds twice")
    phone.pair().keeps_cards(1)
    phone.sees("rounds twice")
    repo.git("switch", "--quiet", "main")
    if fate == "made again":
        repo.git("branch", "--delete", "--force", "fix")
        repo.git("switch", "--quiet", "--create", "fix")
    else:
        repo.git("merge", "--quiet", "--squash" if fate == "squashed" else "--no-ff", "--no-commit", "fix")
        repo.commit("Take the fix")

    phone.press("Refresh")

    phone.settle().sees_no("rounds twice")
    assert me.note(repo, "fix") is None


def test_long_branch_names_keep_what_tells_them_apart(new_phone, served):
    stem = "feature/payments-retry-with-backoff"
    ends = [f"{stem}-on-the-server", f"{stem}-in-the-client"]
    middles = [f"{stem}-{each}-and-a-longer-timeout" for each in ("v1", "v2")]
    for number, name in enumerate(ends + middles):
        served.report(kb=name, hypothesis=f"thought {number}")
    phone = new_phone(width=320).pair()

    for view in ("Projects", "Activity"):
        phone.tab(view)
        names = phone.page.locator(".branch")
        expect(names).to_have_count(4)
        shown = {each.text_content(): each.evaluate(VISIBLE_TEXT) for each in names.all()}
        assert [shown[each] for each in middles] == middles
        assert all(shown[it].startswith("feat") and shown[it].endswith(it[-10:]) for it in ends), shown
    phone.tab("Projects")
    phone.open_card("thought 0")
    assert phone.page.locator(".branch").evaluate(VISIBLE_TEXT) == ends[0]


def test_projects_of_one_name_are_told_apart(phone, served, repo, noted):
    served.report(project="blog")
    served.report(project="shop", project_path="/elsewhere/shop")
    listed = served.get("/v1/projects")["projects"]
    (absent,) = (short_id(it["id"]) for it in listed if it["name"] == "shop" and not it["folders"])
    phone.pair().sees(str(repo.path), f"no checkout · {absent}")
    phone.tab("Search")
    options = phone.page.get_by_role("option")
    expect(options).to_have_count(4)
    names = {"All projects", "blog", f"shop ({repo.path})", f"shop (no checkout · {absent})"}
    assert set(options.all_text_contents()) == names
    phone.tab("Activity")
    expect(rows(phone).filter(has_text=f"no checkout · {absent}")).to_have_count(1)
    expect(rows(phone).filter(has_text="blog").locator(".which")).to_have_count(0)
    phone.tab("Projects")
    phone.open_card("stale cache")
    expect(phone.page.get_by_role("article")).to_contain_text(str(repo.path))


def test_activity_spans_projects_and_pages_and_back_finds_the_place(phone, served):
    for number in range(35):
        note = {"hypothesis": f"thought {number}."} if number % 5 else {}
        at = f"2020-01-01T09:{number:02}:00Z"
        served.report(project=("shop", "billing")[number % 2], captured_at=at, **note)
    phone.pair().tab("Activity")
    expect(rows(phone)).to_have_count(30)
    expect(rows(phone)).to_contain_text([re.compile("^shop.*thought 34"), re.compile("^billing.*thought 33")])

    phone.press("Show older")
    expect(rows(phone)).to_have_count(35)
    phone.follow("thought 1.")
    phone.sees_heading("thought 1.")
    phone.press("Back")

    expect(phone.page.get_by_role("link", name="thought 1.")).to_be_in_viewport()
    phone.page.get_by_role("radio", name="Notes").check()
    expect(rows(phone)).to_have_count(28)


def test_search_marks_matches_narrows_to_a_project_and_opens_a_memory(phone, engine, clock, tmp_path, repo):
    stories.other_work(engine, clock, tmp_path)
    Journal(engine, repo).remember("🛒🛒 The cart shows invoices")
    phone.pair().tab("Search")
    phone.search("invoices")
    expect(rows(phone).filter(has_text="The cart").locator("mark")).to_have_text("invoices")

    phone.page.get_by_label("Search in").select_option(label="billing")
    phone.sees("half to even")
    phone.sees_no("The cart")
    phone.page.reload()
    phone.follow("half to even")
    phone.sees("Memory", "money", "Invoices round half up")

    phone.press("Back")
    phone.search("zebra")
    phone.sees("Nothing found", "Gap")


def test_a_long_diff_and_a_long_note_unfold(phone, me, repo):
    repo.write({"long.txt": numbered_lines(400)})
    entry = me.capture(repo, "word " * 90 + "end")
    phone.pair().page.goto(f"{phone.url}/#/entry?id={entry.id}")
    phone.sees("+line 200")
    phone.sees_no("+line 399")
    phone.page.get_by_role("button", name="Show more").click()
    phone.sees("+line 399")
    phone.page.get_by_role("button", name="Show all").first.click()
    expect(phone.page.get_by_role("button", name="Show less")).to_have_attribute("aria-expanded", "true")


def test_a_project_with_no_checkout_here_has_a_card_and_takes_a_thought(phone, served):
    entry = served.report(kb="fix/a", hypothesis="from a script", terminal_tail="2 tests failed")
    phone.pair().open_card("from a script")
    phone.jot("from the phone")
    phone.sees_heading("from the phone")
    phone.page.goto(f"{phone.url}/#/entry?id={entry}")
    phone.sees("2 tests failed")


def test_an_entry_from_no_known_machine_names_only_its_folder(phone, served):
    entry = served.report(project_path="/elsewhere/shop")
    phone.pair().page.goto(f"{phone.url}/#/entry?id={entry}")
    expect(phone.page.get_by_role("definition").filter(has_text="/elsewhere")).to_have_text("/elsewhere/shop")


def test_an_empty_journal_and_wrong_addresses_say_what_to_do(phone):
    phone.pair()
    for address, answer in [
        ("activity", "No activity yet"),
        ("entry?id=nothing", "There is no entry with the id"),
        ("constructor", "wherewasi capture"),
        ("card?project=nowhere&branch=main", "Try again"),
    ]:
        phone.page.goto(f"{phone.url}/#/{address}")
        phone.sees(answer)


def test_a_card_names_the_other_machine_and_lists_the_teams_news(phone, sqlite_hub, engine, repo):
    ben = Teammate(sqlite_hub, engine, repo)
    Laptop(sqlite_hub, engine, repo, "<i>laptop").note(HYPOTHESIS)
    ben.publish(stories.MARKUP, "decision")
    watch.watch(engine, repo.path)
    all_hubs.sync(engine)
    phone.pair().open_card(HYPOTHESIS)
    phone.sees("Written on <i>laptop", "From your team", f"ben, decision: {stories.MARKUP}")
