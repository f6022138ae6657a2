import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from wherewasi.model import limits
from wherewasi.search import words


@pytest.mark.parametrize(
    ("note", "query"),
    [
        ("getUserById skips the cache", "user"),
        ("getUserById skips the cache", "get_user_by_id"),
        ("getUserById skips the cache", "getuserbyid"),
        ("raise max_retry_count", "maxRetryCount"),
        ("parseHTTPResponse hangs", "http"),
        ("see src/auth/token_store.py", "token_store.py"),
        ("see src/auth/token_store.py", "auth"),
        ("the db is slow", "DB"),
        ("caching is wrong", "cached"),
        ("authentication is wrong", "auth"),
        ("decode as utf8", "utf-8"),
        ("broken by 9fceb02d0ae598e95dc970b74767f19372d61af8", "9fceb02"),
        ("broken by 9fceb02d0ae598e95dc970b74767f19372d61af8", "9FCE"),
        ("Größe im Café", "grosse cafe"),
        ("Кэш устарел", "кэш"),
        ("कैश पुराना है", "पुराना"),
        ("캐시를 비운다", "캐시가"),
        ("数据库连接池导致缓存失效", "缓存"),
        ("数据库连接池导致缓存失效", "池"),
        ("使用Redis缓存", "redis"),
        ("キャッシュが古い", "ｷｬｯｼｭ"),
        ("ｆｕｌｌ width", "full"),
        ("ship it 🚀", "🚀"),
        ("to be or not to be", "to be"),
    ],
)
def test_a_note_is_found_however_its_words_are_written(notes, note, query):
    notes.remember_apart("something else entirely", note)
    assert notes.texts(query)[:1] == [note]


def test_c_and_its_relatives_are_three_words(notes):
    notes.remember_apart("port it to C", "port it to C++", "port it to C#")
    assert [notes.texts(query) for query in ("C", "c++", "C#")] == [
        ["port it to C"],
        ["port it to C++"],
        ["port it to C#"],
    ]


@pytest.mark.parametrize("query", ['"stale cache"', "“stale cache”", "stale-cache"])
def test_words_in_a_row_lead_when_the_query_joins_them(notes, query):
    notes.remember_apart("cache is stale", "the stale cache was behind it all along")
    assert notes.texts(query)[0].startswith("the stale cache")


def test_a_version_is_not_just_its_numbers(notes):
    notes.remember_apart("12 of 3 fail", "everything else breaks on Python 3.12")
    assert notes.texts("3.12")[0].endswith("3.12")


def test_a_rare_word_outweighs_a_common_one(notes):
    notes.remember_apart("test the cart", "test the login", "test the menu", "invoices round twice")
    assert notes.texts("test invoices")[0] == "invoices round twice"


def test_a_word_is_as_rare_as_it_is_in_this_project(notes):
    for number in range(20):
        notes.remember(f"kafka topic {number}", everywhere=True, type="decision", tags=("other",))
    notes.remember_apart("retry it", "retry that")
    for text in ("kafka again", "retry again", "retry once more"):
        notes.remember(text, tags=("mine",), at=notes.engine.now() - 10**6 * len(text))
    assert notes.texts("kafka retry", tags=("mine",))[0] == "kafka again"


def test_each_keystroke_of_a_word_finds_its_note(notes):
    notes.remember_apart("validation is skipped", "other")
    for end in range(2, len("validation") + 1):
        assert notes.texts("validation"[:end], unfinished=True) == ["validation is skipped"], end
    assert notes.texts("va") == []


@pytest.mark.parametrize(
    "query",
    [
        '"',
        "'",
        "what's up?",
        "a AND (b OR",
        "NEAR(a b)",
        "thought: x",
        "*",
        "-x",
        "^",
        "\\",
        "%_",
        "tag:00",
        "\0",
    ],
)
def test_no_query_is_an_operator(notes, query):
    notes.remember("plain words", tags=("misc",))
    assert notes.search(query).coverage.band == "gap"


@settings(max_examples=150, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters(), max_size=40))
@example("A:_")
@example("for _ in")
def test_any_text_can_be_kept_and_is_then_found_by_itself(notes, text):
    if not text.strip():
        return
    kept = notes.remember(text)
    results = notes.search(text, limit=limits.SEARCH_RESULTS)
    if words.terms(text) and "masked" not in results.unmatched:
        assert kept in [hit.id for hit in results.hits]


def test_a_huge_query_is_cut_and_says_so(notes):
    notes.remember("needle")
    results = notes.search("needle " + "hay " * 10**6)
    assert [hit.text for hit in results.hits] == ["needle"]
    assert "first 2,000 characters" in results.notices[0]


def test_the_band_names_the_words_that_nothing_has(notes):
    notes.remember_apart("JWT validation uses RS256", "the logo is blurry")
    assert notes.search("how did I set up JWT validation?").unmatched == ("set",)
    assert notes.search("JWT validation").coverage.band == "rich"
    missed = notes.search("Kubernetes ingress for the logo")
    assert (missed.coverage.band, missed.unmatched) == ("gap", ("Kubernetes", "ingress"))
    assert "“Kubernetes”, “ingress”" in missed.coverage.reasons[1]


def test_an_empty_journal_is_a_gap(notes):
    for query in ("", "anything", "yesterday"):
        assert (notes.search(query).hits, notes.search(query).coverage.band) == ((), "gap")


def test_no_query_lists_the_newest(notes):
    notes.remember_apart("new", "older", "oldest")
    assert notes.texts("  ", limit=2) == ["new", "older"]
