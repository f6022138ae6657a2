import pytest

from wherewasi.code_index import features
from wherewasi.code_index.chunks import cut

SAMPLES = {
    "a.py": (
        "class Cart:\n    @property\n    def total(self): ...\nasync def pay(): ...\n",
        "class Cart, method Cart.total, function pay",
    ),
    "a.js": (
        "class Cart { total() {}\n add = () => 1 }\n"
        "export const pay = async () => {}\nexports.ship = function () {}\n",
        "class Cart, method Cart.total, method Cart.add, function pay, function ship",
    ),
    "a.ts": (
        "interface Item { id: number }\ntype Id = string\nenum Size { S }\n"
        "abstract class Cart<T> { total(): void {} }\n",
        "interface Item, type Id, enum Size, class Cart, method Cart.total",
    ),
    "a.tsx": ("export const Cart = (p: Props) => <b>{p.total}</b>\n", "function Cart"),
    "a.go": (
        "package a\ntype Cart[T any] struct{}\nfunc (c *Cart[T]) Total() int { return 0 }\nfunc Pay() {}\n",
        "type Cart, method Cart.Total, function Pay",
    ),
    "a.rs": (
        "struct Cart<T>(T);\nimpl<T> Cart<T> {\n fn total(&self) {}\n}\n"
        "trait Pay { fn pay(); }\nmod other;\n",
        "struct Cart, impl Cart, method Cart.total, trait Pay, method Pay.pay",
    ),
    "A.java": (
        "class Cart {\n Cart() {}\n int total() { return 0; }\n record Item(int id) {}\n}\n",
        "class Cart, method Cart.Cart, method Cart.total, class Cart.Item",
    ),
}


@pytest.mark.parametrize("path", SAMPLES)
def test_each_language_gives_its_definitions(path):
    text, expected = SAMPLES[path]
    assert ", ".join(f"{each.kind} {each.name}" for each in cut(path, text) if each.name) == expected


def test_each_line_is_in_one_piece_and_a_comment_goes_with_what_it_explains():
    text = (
        "import os\nclass Cart:\n    size = 1\n    # in cents\n    def total(self):\n        pass\nRATE = 2\n"
    )
    assert {(each.name, each.line): each.text for each in cut("a.py", text)} == {
        (None, 1): "import os",
        ("Cart", 2): "class Cart:\n    size = 1",
        ("Cart.total", 5): "    # in cents\n    def total(self):\n        pass",
        (None, 7): "RATE = 2",
    }


def test_other_text_is_cut_into_chunks():
    assert [(it.line, it.last_line) for it in cut("a.md", "word\n" * 90)] == [(1, 40), (41, 80), (81, 90)]


@pytest.mark.parametrize("rest", ["def broken(:\n  ]]", "x = " + "(\n" * 20_000], ids=["broken", "deep"])
def test_code_that_does_not_parse_gives_what_can_be_made_out(rest):
    assert "whole" in [each.name for each in cut("a.py", f"def whole():\n    pass\n{rest}\n")]


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ("src/shop/a.py src/shop/deep/b.py tests/a/test_a.py setup.py", {"shop", "tests", "(top level)"}),
        ("src/main.rs src/net/mod.rs", {"src", "net"}),
        (
            "packages/ui/package.json packages/ui/src/a.ts packages/api/src/b.ts packages/api/package.json",
            {"ui", "api"},
        ),
        ("src/main/java/org/pay/A.java src/main/java/org/cart/B.java", {"pay", "cart"}),
        ("cmd/api/main.go internal/api/a.go", {"cmd/api", "internal/api"}),
    ],
)
def test_the_usual_features_are_the_top_level_packages(files, names):
    assert {each.name for each in features.group(files.split(), {})} == names
