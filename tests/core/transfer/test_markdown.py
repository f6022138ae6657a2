import re

import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from wherewasi.model.text import one_line
from wherewasi.transfer.markdown.escape import file_name, front_matter, inline, paragraphs

PIECES = [*"\\`*_[]()<>#|~!&;-+=:.1a \n", "&amp;", "<b>", "](x)", "---", "```", "    ", "1. ", "<http://a.b>"]
MARKUP = st.lists(st.sampled_from(PIECES)).map("".join)


@given(MARKUP)
@example("a | b\n-- | --\n# c\n===\n[x]: y\n\n    code")
def test_text_stays_text(text):
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(paragraphs(text))
    assert {each.type for each in blocks} <= {"paragraph_open", "inline", "paragraph_close"}
    parts = [part for each in blocks for part in each.children or ()]
    assert {part.type for part in parts} <= {"text", "hardbreak"}
    assert "".join("".join(part.content for part in parts).split()) == "".join(text.split())


def test_what_only_a_notes_app_reads_as_markup_is_escaped_and_names_are_not():
    assert inline("![[a]] #b $c$ %%d ==e job_queue") == r"!\[\[a\]\] \#b \$c\$ \%%d \==e job_queue"


@given(st.text(st.characters(exclude_characters="[]"), min_size=1))
@example('x"\n---\nadmin: <%\ufffe\x85')
def test_a_property_reads_back_as_it_was(text):
    shown = one_line(text)
    assert yaml.safe_load(front_matter({"a": text, "b": [text], "c": None})) == {"a": shown, "b": [shown]}


def test_a_property_is_no_link():
    assert front_matter({"a": "[[b]]"}) == 'a: "[ [b]]"\n'


@pytest.mark.parametrize(
    ("text", "name"),
    [("Fix/Tax", "fix-tax"), ("../../.ssh", "ssh"), ("CON", "con_"), ("🕘", "none"), ("Cafe\u0301", "café")],
)
def test_file_names(text, name):
    assert file_name(text, "none") == name


@given(st.text())
def test_a_file_name_is_safe_everywhere(text):
    name = file_name(text * 20, "none")
    assert 0 < len(name.encode()) < 200
    assert not re.search(r'[\0-\x20/\\:*?"<>|.#^\[\]A-Z]', name)
