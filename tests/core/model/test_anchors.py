import pytest

from wherewasi.model.anchors import anchor_of, follow

CODE = ["def a():", "    x = 1", "    return x", "", "def b():", "    y = 2", "    return x", "", "done()"]


@pytest.mark.parametrize(
    ("number", "now", "expected"),
    [
        (6, CODE, 6),
        (6, ["import os", "", *CODE], 8),
        (6, CODE[4:] + CODE[:4], 2),
        (6, [f"\t{line}\r" for line in ("class C:", *CODE)], 7),
        (6, ["#", *CODE[:5], "    y = 3", *CODE[6:]], 7),
        (7, ["#", "#", "#", "#", *CODE], 11),
        (4, ["#", *CODE], 5),
        (6, [f"other {n}" for n in range(20)], 6),
        (6, ["other"], 1),
    ],
    ids="same pushed-down moved indented edited repeated blank rewritten shortened".split(),
)
def test_a_line_is_found_again(number, now, expected):
    assert follow(anchor_of(CODE, number), number, now) == expected
