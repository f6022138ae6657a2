import shutil

import pytest
import yaml

from tests.support.disk import tree
from tests.support.repos import Repo
from wherewasi.transfer.export import export_markdown


@pytest.fixture
def vault(tmp_path):
    return tmp_path / "notes" / "wherewasi"


def pages(vault):
    return sorted(file.relative_to(vault).as_posix() for file in vault.rglob("*") if file.is_file())


def read(file):
    _, properties, text = file.read_text().split("---\n", 2)
    return yaml.safe_load(properties), text


def test_a_branch_has_its_notes_and_a_summary_of_the_rest(me, repo, vault):
    repo.git("switch", "-qc", "fix/tax")
    repo.write({"cart.py": "total = 1\n"})
    me.capture(repo, "rounds twice -> log the total")
    me.done(repo)
    me.capture(repo)
    assert export_markdown(me.engine, vault).count == 2
    properties, text = read(vault / "shop/branches/fix-tax.md")
    assert (properties["project"], properties["branch"]) == ("shop", "fix/tax")
    assert "(done)\n\nrounds twice\n\n- Next: log the total\n- Files: cart.py:1\n" in text
    assert ", 1 snapshot: " in text


def test_a_memory_has_its_tags_and_earlier_values(me, repo, vault):
    fact = {"about": "Shop", "attribute": "queue", "tags": ("back end",)}
    me.remember(repo, "RabbitMQ", me.remember(repo, "Redis", **fact), **fact)
    me.remember(None, "I like tabs")
    export_markdown(me.engine, vault)
    assert pages(vault) == ["all-projects/memories/i-like-tabs.md", "shop/memories/shop-queue.md"]
    properties, text = read(vault / "shop/memories/shop-queue.md")
    assert properties["tags"] == ["back-end"]
    assert text.index("RabbitMQ") < text.index("## Earlier values") < text.index("Redis")


def test_names_that_would_be_one_file_are_told_apart(me, repo, vault, tmp_path):
    for each in (repo, Repo.new(tmp_path / "other" / "SHOP")):
        me.take([{"text": "x", "kind": "snapshot", "branch": name} for name in ("a/b", "A/B", "a-b")], each)
    export_markdown(me.engine, vault)
    assert len({page.lower() for page in pages(vault)}) == 6


def test_running_again_writes_only_what_changed_and_removes_what_was_forgotten(me, repo, vault):
    me.capture(repo, "kept")
    regretted = [me.capture(repo, "zebrafinch note").id, me.remember(repo, "zebrafinch memory")]
    export_markdown(me.engine, vault)
    assert export_markdown(me.engine, vault).written == 0
    for entry_id in regretted:
        me.forget(entry_id)
    published = export_markdown(me.engine, vault)
    assert (published.written, published.removed, published.left_alone) == (1, 1, [])
    assert "zebrafinch" not in repr(tree(vault))


def test_the_users_files_are_never_touched(me, repo, vault, tmp_path):
    me.capture(repo, "first")
    regretted = me.remember(repo, "edited")
    export_markdown(me.engine, vault)
    memories = vault / "shop/memories"
    shutil.copy(memories / "edited.md", memories / "copy.md")
    for page in (memories / "edited.md", vault / "shop/branches/main.md"):
        page.write_text(page.read_text() + "My own thought.\n")
    for name in ("taken", "unrelated"):
        (memories / f"{name}.md").write_text("Mine.\n")
    (memories / "linked.md").symlink_to(tmp_path / "nowhere")
    before = tree(vault)

    me.forget(regretted)
    me.capture(repo, "second")
    me.take([{"text": "taken"}, {"text": "linked"}], repo)
    left = export_markdown(me.engine, vault).left_alone
    assert tree(vault) == before
    assert sorted(path.rpartition("/")[2][:-3] for path in left) == [
        "copy",
        "edited",
        "linked",
        "main",
        "taken",
    ]


def test_other_projects_and_other_machines_keep_their_pages(me, other, repo, vault, tmp_path):
    me.remember(Repo.new(tmp_path / "blog"), "mine")
    other.remember(repo, "theirs")
    export_markdown(me.engine, vault)
    export_markdown(other.engine, vault)
    export_markdown(me.engine, vault, only=repo.path)
    assert pages(vault) == ["blog/memories/mine.md", "shop/memories/theirs.md"]


def test_the_command_says_what_it_left(cli, repo, vault):
    cli.text(repo, "capture", "a note")
    assert cli.json(repo, "export", "--markdown", vault)["count"] == 1
    (vault / "shop/branches/main.md").write_text("Mine now.")
    assert "shop/branches/main.md" in cli.run(repo, "export", "--markdown", vault).err
    assert cli.error(repo, "export", "--markdown", "README.md")["code"] == "invalid"


def test_an_unrelated_journal_leaves_a_page_of_the_same_name(me, other, repo, vault):
    me.capture(repo, "my only note")
    other.capture(repo, "their note")
    export_markdown(me.engine, vault)
    assert export_markdown(other.engine, vault).left_alone == ["shop/branches/main.md"]
    assert "my only note" in (vault / "shop/branches/main.md").read_text("utf-8")
    other.take(me.export())
    assert export_markdown(other.engine, vault).left_alone == []
    assert "their note" in (vault / "shop/branches/main.md").read_text("utf-8")


def test_a_restored_journal_removes_the_old_ones_pages_of_what_it_forgets(me, other, repo, vault):
    regretted = [me.capture(repo, "zebrafinch note").id, me.remember(repo, "zebrafinch memory")]
    other.take(me.export())
    me.remember(repo, "kept")
    export_markdown(me.engine, vault)
    for entry_id in regretted:
        other.forget(entry_id)
    export_markdown(other.engine, vault)
    assert pages(vault) == ["shop/memories/kept.md"]
