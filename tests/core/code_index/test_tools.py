"""The `code` group, through the official client."""

import json
import subprocess
import sys

import anyio
import pytest
from mcp import Client

from tests.support.forges import HUB
from tests.support.repos import Repo
from wherewasi.mcp.server import Service


@pytest.fixture
def ask(home):
    service = Service(home, ("code",), None)

    def ask(name=None, **arguments):
        async def call():
            async with Client(service.server) as client:
                return await (client.call_tool(name, arguments) if name else client.list_tools())

        result = anyio.run(call)
        return (
            result.tools if name is None else result.structured_content or json.loads(result.content[0].text)
        )

    yield ask
    service.engine.close()


def test_the_hints_are_true(ask):
    hints = {each.name: each.annotations for each in ask()}
    assert len(hints) == 7
    assert [name for name, it in hints.items() if it.read_only_hint] == ["view_feature_ownership"]
    online = [name for name, it in hints.items() if it.open_world_hint]
    assert online == ["investigate_issue", "learn_from_pr", "seed_pr_learnings"]


def test_listing_and_briefing_import_nothing_heavy():
    script = (
        "import sys, wherewasi.mcp.code_tools; assert 'sqlalchemy' not in sys.modules;"
        "import wherewasi.code_index.read_summaries; "
        "print({'tree_sitter', 'numpy', 'git'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_each_tool_answers(ask, shop):
    shop.commit("Fix the basket total (#7)\n\nCloses #3", {"src/cart/totals.py": "def basket_total(): ...\n"})
    at = {"project": str(shop.path)}
    some = ask("index_code_for_features", local_repo_path=str(shop.path), max_files=2, chunk_size=1)
    assert (some["indexed"], some["matched"], some["total"], some["diagnostics"]["waiting"]) == (2, 1, 2, 3)
    topic = ask("index_codebase", search_query="renew", **at)
    assert (topic["file_count"], topic["code_context_length"]) == (1, len(topic["matches"][0]["code"]))
    assert "| cart | src/cart | 2 |" in ask("view_feature_ownership", **at)["table"]
    assert ask("analyze_code_ownership", **at)["skipped"]
    for again in ({"force": True}, {"since": "2020-01-01"}):
        analysed = ask("analyze_code_ownership", **again, **at)
        assert (analysed["skipped"], analysed["files_analyzed"], analysed["engineers_found"]) == (False, 5, 1)
    assert ask("view_feature_ownership", format="json", **at)["features"][0]["owners"][0]["share"] == 1
    assert ask("seed_pr_learnings", batch_size=1, **at)["pr_learnings_created"] == 1
    assert ask("learn_from_pr", pr_number=7, **at)["learning_created"] is False
    found = ask("investigate_issue", issue_number=3, issue_text="The basket total is wrong", **at)
    assert (found["similar_fixes_count"], found["recommendation"][:2]) == (1, "#7")


def test_an_address_only_finds_a_checkout_that_is_here(ask, shop, tmp_path):
    shop.git("remote", "add", "origin", HUB)
    other = str(Repo.new(tmp_path / "other").path)
    assert ask("index_code_for_features", github_repo_url=HUB)["error"]["code"] == "not_found"
    assert ask("index_code_for_features", github_repo_url=HUB, project=str(shop.path))["total"] == 5
    assert ask("index_code_for_features", github_repo_url=f"{HUB}.git")["total"] == 5
    for wrong in (
        {},
        {"github_repo_url": HUB, "project": other},
        {"local_repo_path": str(shop.path), "project": other},
        {"local_repo_path": "shop"},
        {"project": other, "chunk_size": 501},
    ):
        assert ask("index_code_for_features", **wrong)["error"]["code"] == "invalid"
    assert ask("analyze_code_ownership", since="whenever", project=other)["error"]["code"] == "invalid"
