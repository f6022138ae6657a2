import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wherewasi.model import jsonc

pytestmark = pytest.mark.portable

NAMES = st.sampled_from(["servers", "ours", "a", "//", "/*", '",}'])
VALUES = st.recursive(
    st.none() | st.integers(0, 9) | NAMES,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=6,
)
SERVERS = st.dictionaries(NAMES, VALUES, max_size=3)
GAPS = st.sampled_from(["", "", " ", "\n", "\r\n\t", ' // remark, "{\n', "/* remark, } */"])


@st.composite
def documents(draw):
    def written(value):
        if not isinstance(value, dict | list):
            return draw(GAPS) + json.dumps(value) + draw(GAPS)
        is_list = isinstance(value, list)
        parts = [written(each) if is_list else f"{written(each)}:{written(value[each])}" for each in value]
        inside = ",".join(parts) + "," * (bool(parts) and draw(st.booleans())) + draw(GAPS)
        return draw(GAPS) + (f"[{inside}]" if is_list else f"{{{inside}}}") + draw(GAPS)

    value = draw(st.fixed_dictionaries({}, optional={"a": VALUES, "servers": SERVERS, "z": VALUES}))
    return value, written(value)


@settings(max_examples=200, deadline=None)
@given(documents())
def test_only_the_named_member_changes_in_any_layout(document):
    value, text = document
    assert jsonc.parse(text) == value
    others = {name: each for name, each in value.get("servers", {}).items() if name != "ours"}

    added = jsonc.put(text, ("servers", "ours"), {"args": ["é"]})
    assert jsonc.parse(added) == value | {"servers": others | {"ours": {"args": ["é"]}}}
    dropped = jsonc.drop(added, ("servers", "ours"))
    assert jsonc.parse(dropped) == value | {"servers": others}
    if "ours" in value.get("servers", {}):
        assert jsonc.parse(jsonc.drop(text, ("servers", "ours"))) == value | {"servers": others}
    else:
        assert len(re.findall("remark", dropped)) == len(re.findall("remark", text))


@pytest.mark.parametrize("text", ["{,}", '{"a": [,]}', '{"a": 1,,}', '{"a": 1} /* open', '{"a": "open}'])
def test_what_no_client_reads_is_refused(text):
    with pytest.raises(json.JSONDecodeError):
        jsonc.parse(text)


@pytest.mark.parametrize("text", ['{\r\n  "a": 1\n}\n', '{\n  "a": 1, // why\r\n  "b": 2 // and\n}\r\n'])
def test_mixed_line_ends_are_as_before_once_the_member_is_dropped(text):
    assert jsonc.drop(jsonc.put(text, ["ours"], {"x": 1}), ["ours"]) == text
