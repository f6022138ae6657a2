"""From markup to prose, the passage that matters, and what changed between two texts."""

import pytest

from wherewasi.explore.text import html_prose, passages, prose, text_changes
from wherewasi.search.telling_terms import telling_terms

FILLER = "".join(f"Paragraph {number} is about nothing in particular.\n" for number in range(60))
MARKDOWN = (
    "# Tokens\n\nA token lasts `15` minutes. See the [guide](a.md) for **more**.\n\n- One way\n- Another\n"
)


def changes(before, after, subject=""):
    found = text_changes.compare(prose.from_markup(before), prose.from_markup(after))
    return text_changes.describe(found, telling_terms(subject))


@pytest.mark.parametrize(
    "restyled",
    [
        "Tokens\r\n======\r\n\r\nA token lasts 15\r\nminutes.\r\n\r\nSee the [guide][g] for _more_.\r\n\r\n"
        "1. One way.\r\n2. Another.\r\n\r\n[g]: https://elsewhere.example/guide\r\n",
        "---\ntitle: x\n---\n<!-- lint\noff -->\n## Tokens ##\n[![CI](b.svg)](c)\n\n* Another\n* One way\n\n"
        "> A token lasts <b>15</b> minutes. See the [guide](b_(c).md) for *more*.\n",
        ".. _top:\n\nTokens\n~~~~~~\n\nA token lasts ``15`` minutes. See the :doc:`guide <a>`\n"
        "for **more**.\n\n#. One way\n#. Another\n",
        "= Tokens\n:toc: left\n\nA token lasts `15` minutes.\nSee the link:a.adoc[guide] for *more*.\n\n"
        "* One way\n** Another\n",
    ],
    ids=["rewrapped", "reordered", "rst", "adoc"],
)
def test_other_markup_is_no_change(restyled):
    assert changes(MARKDOWN, restyled) == ""


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Python 3.12 is supported.", "Python 3.13 is supported."),
        ("It is not supported.", "It is supported."),
        ("It is not supported yet", "It is not supported"),
        ("Needs jwt>=2.", "Needs jwt<=2."),
        ("The default is 1.", "The default is -1."),
        ("令牌有效期为十五分钟。", "令牌有效期为五分钟。"),
    ],
)
def test_a_small_change_of_meaning_is_one(before, after):
    assert changes(f"# A\n\n{before}", f"# A\n\n{after}") == f"A:\n- {before}\n+ {after}"


def test_of_two_like_sentences_the_one_that_changed_is_placed():
    before = "# Cache\n\nOff by default.\n\n# Retries\n\nOff by default.\n"
    assert changes(before, before.replace("Off", "On", 1)) == "Cache:\n- Off by default.\n+ On by default."


def test_code_keeps_its_lines_and_its_comments_are_no_headings():
    assert prose.from_markup("Run:\n```sh\n# first\nmake *.c\n```\nDone") == "Run:\n# first\nmake *.c\nDone"


def test_a_link_before_brackets_and_a_badge_lose_their_addresses():
    text = "By [@a](https://example.org/a)[bot], for *.py and *.txt [![CI](https://example.org/b.svg)][ci]"
    assert prose.from_markup(text) == "By @a[bot], for *.py and *.txt"


def test_the_change_that_matters_leads_and_the_rest_are_counted():
    sections = "".join(f"# Part {number}\n\nThe colour is now shade {number}.\n\n" for number in range(90))
    text = changes("", f"{sections}# Expiry\n\nStale tokens are refused.", "stale token")
    assert text.startswith("Expiry:\n+ Stale tokens are refused.\n")
    assert (len(text) < 1200, text.endswith("more changes")) == (True, True)


def test_a_change_at_the_end_of_an_endless_sentence_is_shown():
    assert changes("word " * 400 + "old", "word " * 400 + "new").endswith("word new")


def test_the_passage_is_where_the_words_meet():
    text = f"A token.\n{FILLER}§ Expiry\nThe cache may hold stale tokens.\nClear it.\n§ Next\n{FILLER}"
    passage = passages.best_passage(text, telling_terms("why is the token cache stale?"))
    assert passage == "The cache may hold stale tokens.\nClear it."


def test_with_nothing_in_common_the_passage_is_the_opening():
    passage = passages.best_passage(FILLER, telling_terms("zebra"))
    assert (FILLER.startswith(passage), 500 < len(passage) < 800) == (True, True)


def test_common_and_vague_words_tell_nothing():
    assert telling_terms("why is it still broken?") == telling_terms("the") == frozenset()


def test_a_fragment_keeps_sentences_whole_and_code_in_lines():
    html = "<p>Call <code>a()</code>\nonce &amp; wait.</p><pre><code>x = 1\ny = 2</code></pre>"
    html += "<table><tr><td>ttl</td><td><code>15</code></td></tr></table>"
    assert html_prose.from_fragment(html) == "Call a() once & wait.\nx = 1\ny = 2\nttl | 15"


def test_a_page_too_large_for_the_extractor_still_loses_its_navigation():
    html = f"<html><body><nav>Home</nav><main>{'<p>Some <b>text</b>.</p>' * 9000}</main><p>Imprint</p>"
    assert set(html_prose.from_page(html).text.split("\n")) == {"Some text."}
