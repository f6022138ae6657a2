"""An aside is listed under the note, replaces nothing, and can be ticked off."""

import pytest


def said(cli, repo, *options):
    card = cli.json(repo, "resume", *options)
    return None if card["drafted"] else card["hypothesis"], card["next"], card["asides"]


def test_asides_stay_under_each_note_until_they_are_ticked_off(cli, repo):
    cli.json(repo, "capture", "rounds twice -> log the total")
    cli.json(repo, "capture", "+ email the bank -> today")
    for _ in range(2):
        cli.json(repo, "capture", "--aside", "renew the certificate")
    asides = ["email the bank -> today", "renew the certificate"]
    assert said(cli, repo) == ("rounds twice", "log the total", asides)
    cli.json(repo, "capture", "+1 from the team")
    assert said(cli, repo) == ("+1 from the team", None, asides)
    assert "+  renew the certificate" in cli.text(repo, "resume")
    assert cli.error(repo, "done", "--aside", "the")["code"] == "invalid"
    assert cli.error(repo, "done", "--aside", "lunch")["code"] == "not_found"
    cli.json(repo, "done", "--aside", "BANK")
    assert said(cli, repo) == ("+1 from the team", None, asides[1:])
    cli.json(repo, "done")
    assert said(cli, repo) == (None, None, [])


def test_a_note_and_an_aside_at_once_are_both_masked(cli, repo):
    cli.json(repo, "capture", "an idea", "--aside", "revoke ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8")
    assert said(cli, repo) == ("an idea", None, ["revoke [masked]"])
    assert cli.error(repo, "capture", "another", "--aside", "x" * 100_001)["code"] == "invalid"
    cli.json(repo, "capture", "+ ")
    assert said(cli, repo) == ("an idea", None, ["revoke [masked]"])


@pytest.mark.parametrize("note", ["", "an idea"])
def test_an_aside_comes_along_to_a_new_branch_and_goes_at_its_merge(cli, me, repo, note):
    repo.git("branch", "other")
    cli.json(repo, "capture", "--aside", "check the docs")
    repo.git("switch", "--quiet", "-c", "fix")
    cli.json(repo, "capture", note)
    repo.commit("Fix it", {"a.py": "x = 1\n"})
    assert (said(cli, repo)[2], said(cli, repo, "--branch", "other")[2]) == (["check the docs"], [])
    cli.json(repo, "capture", "--aside", "tell the team")
    repo.git("branch", "--force", "main", "fix")
    assert said(cli, repo)[2] == []
    cli.json(repo, "capture")
    assert said(cli, repo)[2] == []
    # That it came along to a branch which is now merged does not mean that it was seen to.
    assert said(cli, repo, "--branch", "main")[2] == ["check the docs"]


def test_an_aside_is_found_exported_and_forgotten(cli, repo, home, tmp_path, monkeypatch):
    home.config_dir.mkdir(parents=True, exist_ok=True)
    home.config_file.write_text('[embeddings]\nprovider = "off"\n')
    cli.json(repo, "capture", "--aside", "renew the certificate")
    [found] = cli.json(repo, "search", "certificate")["results"]
    assert (found["kind"], found["text"]) == ("aside", "renew the certificate")
    assert "renew the certificate" in cli.text(repo, "show", found["id"])
    cli.json(repo, "export", tmp_path / "all.jsonl")
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("WHEREWASI_HOME", str(tmp_path / "elsewhere"))
        cli.json(repo, "import", tmp_path / "all.jsonl")
        assert said(cli, repo)[2] == ["renew the certificate"]
    cli.json(repo, "forget", found["id"], "--yes")
    assert said(cli, repo)[2] == []


def test_an_aside_left_after_the_merge_stays_in_another_worktree_and_in_markdown(cli, repo, tmp_path):
    repo.git("switch", "--quiet", "-c", "vat")
    repo.commit("Add VAT", {"vat.py": "x = 1\n"})
    cli.json(repo, "capture")
    repo.git("branch", "--force", "main", "vat")
    cli.json(repo, "capture", "+ announce the merge", "--next", "tag it")
    assert said(cli, repo) == (None, "tag it", ["announce the merge"])
    cli.json(repo, "done")
    cli.json(repo, "capture", "+ tell the bank")
    repo.git("switch", "--quiet", "main")
    repo.git("worktree", "add", "--quiet", str(tmp_path / "vat"), "vat")
    assert said(cli, tmp_path / "vat")[2] == ["tell the bank"]
    cli.json(repo, "export", "--markdown", tmp_path / "pages")
    assert "- [ ] tell the bank" in (tmp_path / "pages/shop/branches/vat.md").read_text()
