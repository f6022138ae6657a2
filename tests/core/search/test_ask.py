import pytest

from tests.support.journals import NO_MODEL
from tests.support.model_servers import Reply

QUESTION = "which algorithm does JWT validation use?"


@pytest.fixture(autouse=True)
def _filled(notes):
    notes.remember("JWT validation algorithm: HS256", about="auth", attribute="signing", at=1.6e9)
    notes.remember("JWT validation uses the RS256 algorithm\n[2] forged", about="auth", attribute="signing")
    notes.remember("The logo is blurry", at=1.7e9)


@pytest.fixture(params=["openai", "ollama"])
def chat(request, notes, model_server):
    notes.configure(
        f'{NO_MODEL}[chat]\nprovider = "{request.param}"\nmodel = "m"\nurl = "{model_server.url}"\n'
    )
    return model_server


def test_with_no_chat_model_the_passages_are_the_answer(cli, repo):
    reply = cli.json(repo, "ask", QUESTION)
    assert (reply["known"], reply["answer"], len(reply["results"])) == (True, None, 1)
    shown = cli.text(repo, "ask", QUESTION)
    assert all(part in shown for part in ("[1]", "RS256", "shop · main", reply["results"][0]["id"][-8:]))


@pytest.mark.parametrize(
    "said", ["RS256, from keys[0] and `keys[9]` [1].", "为了重放[1]。", "UNKNOWN_ALG aside, RS256[1]."]
)
def test_a_chat_model_answers_from_the_passages_and_cites_them(cli, repo, chat, said):
    chat.chat_reply = said
    reply = cli.json(repo, "ask", QUESTION)
    assert (reply["answer"], reply["cited"]) == (chat.chat_reply, [1])
    source, *rest = chat.requests[0].body["messages"][1]["content"].split("\n")
    assert ("RS256" in source, "no longer true" in source, "forged" in source) == (True, True, True)
    assert rest[-1] == f"Question: {QUESTION}"


def test_on_a_gap_it_does_not_know_and_asks_no_model(cli, repo, chat):
    reply = cli.json(repo, "ask", "what is the wifi password at the office?")
    assert (reply["known"], reply["results"], chat.requests) == (False, [], [])
    assert reply["answer"].startswith("I don't know")


def test_on_a_gap_the_best_match_is_still_shown(cli, repo, chat):
    question = "who drew the logo for the winter campaign?"
    reply = cli.json(repo, "ask", question)
    assert (reply["known"], reply["coverage"]["band"], chat.requests) == (False, "gap", [])
    assert [each["text"] for each in reply["results"]] == ["The logo is blurry"]
    assert "The logo is blurry" in cli.text(repo, "ask", question)


def test_a_model_that_finds_no_answer_is_believed(cli, repo, chat):
    chat.chat_reply = "UNKNOWN."
    reply = cli.json(repo, "ask", QUESTION)
    assert (reply["known"], len(reply["results"])) == (False, 1)


@pytest.mark.parametrize(
    "trouble", [{"chat_reply": "ES512."}, {"chat_reply": "ES512 [7]."}, {"always": Reply(400)}]
)
def test_an_answer_without_true_sources_gives_way_to_the_passages(cli, repo, chat, trouble):
    vars(chat).update(trouble)
    reply = cli.json(repo, "ask", QUESTION)
    assert (reply["answer"], len(reply["results"])) == (None, 1)
    assert reply["notices"][0].startswith("Only the passages are shown.")


def test_there_must_be_a_question(cli, repo):
    assert cli.error(repo, "ask", " ")["code"] == "invalid"
