"""A program written against a release keeps working. So names.txt only grows."""

import re

from tests.released import limits_page, reference, surface
from wherewasi.cli.command_list import TOPICS
from wherewasi.cli.main import wherewasi
from wherewasi.config.settings import READERS

DOCS = [reference.REFERENCE.parents[1] / "README.md", *reference.REFERENCE.parent.glob("*.md")]


def test_every_released_name_is_still_there():
    gone = reference.pinned() - surface.lines()
    assert {each for each in gone if not each.endswith(surface.REQUIRED)} == set()


def test_nothing_that_was_released_has_a_new_required_input():
    pinned = reference.pinned()
    required = (each for each in surface.lines() - pinned if each.endswith(surface.REQUIRED))
    assert [each for each in required if each.partition(" < ")[0] in pinned] == []


def test_new_names_are_pinned_and_the_reference_is_current():
    assert surface.lines() - reference.pinned() == set(), "Run `make docs`."
    assert reference.REFERENCE.read_text(encoding="utf-8") == reference.page(), "Run `make docs`."


def test_the_page_of_limits_is_current_and_gives_each_in_its_unit():
    page = reference.LIMITS.read_text(encoding="utf-8")
    assert page == limits_page.page(), "Run `make docs`."
    assert "| 1 MiB | A snapshot's diff" in page
    assert "| 40 ms | A snapshot waits" in page
    assert "| 60 seconds | A git command" in page


def test_the_page_of_settings_names_every_key():
    page = reference.REFERENCE.with_name("settings.md").read_text(encoding="utf-8")
    example = page.partition("```toml")[2].partition("```")[0]
    assert [key for key in READERS if not re.search(rf"\b{key.rpartition('.')[2]}\b", example)] == []


def test_help_lists_every_command_once():
    shown = [name for name, command in surface.COMMANDS.items() if not command.hidden]
    assert sorted(" ".join(TOPICS.values()).split()) == sorted(shown)


def test_the_docs_name_only_commands_and_flags_that_exist():
    unknown = []
    for page in DOCS:
        code = "\n".join(re.findall(r"```.*?```|`[^`]*`", page.read_text("utf-8"), re.S))
        for words in re.findall(r"(?:^|`)wherewasi ([a-z][^`#|>\n]*)", code, re.M):
            command = wherewasi
            for word in re.sub(r'"[^"]*"', "", words).split():
                flags = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
                if word.startswith("--") and word.partition("=")[0] not in {*flags, "--help"}:
                    unknown.append((page.name, words))
                elif re.fullmatch("[a-z-]+", word) and word[0] != "-" and hasattr(command, "commands"):
                    command = command.commands.get(word) or unknown.append((page.name, words)) or command
    assert unknown == []


def test_every_link_between_the_docs_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
        return {"", *(re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings)}

    broken = [
        (page.name, name, anchor)
        for page in DOCS
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
        for target in [page.parent / name if name else page]
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []
