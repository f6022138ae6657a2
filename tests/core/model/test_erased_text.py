import random

import pytest

from wherewasi.model.erased_text import ErasedText


def patch(*lines, name="a.py", heading=""):
    header = f"diff --git a/{name} b/{name}\nindex 1234abc..5678def 100644\n--- a/{name}\n+++ b/{name}\n"
    return f"{header}@@ -1,3 +1,3 @@{heading}\n" + "".join(f"{line}\n" for line in lines)


def zeroed(text):
    return text.replace("..5678def", "..0000000")


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ("hunter2", ["-a = hunter2", "+b = hunter2hunter2\r"], ["-a = [masked]", "+b = [masked][masked]\r"]),
        ("one\n\n  two", ["+x one", "+", "+  two y"], ["+x [masked]", "+", "+  [masked] y"]),
        ("one\ntwo", [" one", "-old", "+two", "+one"], [" [masked]", "-old", "+[masked]", "+one"]),
        ("one\ntwo", ["-one\r", "-two\r", "+new"], ["-[masked]\r", "-[masked]\r", "+new"]),
        ("-- key", ["--- key", "+x"], ["-[masked]", "+x"]),
        (
            "first line of a key\nsecond line of a key",
            [" second line of a key", " other", "+x"],
            [" [masked]", " other", "+x"],
        ),
    ],
)
def test_a_diff_keeps_its_lines_and_their_markers(text, before, after):
    untouched = patch("+other", name="b.py")
    assert ErasedText(text).mask_diff(patch(*before) + untouched) == zeroed(patch(*after)) + untouched


@pytest.mark.parametrize("text", ["diff --git", "index", "100644", "+value", "-1,3", "newline"])
def test_what_git_wrote_around_the_lines_is_no_match(text):
    diff = patch("+value", "\\ No newline at end of file")
    assert ErasedText(text).mask_diff(diff) == diff


def test_paths_and_headings_are_masked():
    masked = ErasedText("heron").mask_diff(patch("+x", name="heron.py", heading=" def heron():"))
    assert masked == zeroed(patch("+x", name="[masked].py", heading=" def [masked]():"))


def test_a_start_that_a_limit_cut_off_is_masked():
    text = ErasedText("zebrafinch-0123456789")
    assert (
        text.mask("key zebrafinch-01… and zebra… zebrafinches…") == "key [masked]… and zebra… zebrafinches…"
    )


def test_any_part_of_any_hunk_can_be_erased():
    chance = random.Random(7)
    for _ in range(500):
        words = ("ab", "cd ef", "", "  gh", "+ij", "@@")
        lines = [chance.choice("+- ") + "".join(chance.choices(words, k=2)) for _ in range(8)]
        side = "\n".join(line[1:] for line in lines if line[0] != "-")
        start = chance.randrange(len(side) + 1)
        if (text := ErasedText(side[start : start + chance.randrange(4, 25)])).is_erasable:
            masked = text.mask_diff(patch(*lines)).split("\n")[5:-1]
            assert [line[0] for line in masked] == [line[0] for line in lines]
            assert not text.first_span("\n".join(line[1:] for line in masked if line[0] != "-"))
