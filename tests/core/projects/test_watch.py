import shutil

from tests.support.repos import Repo
from wherewasi.projects.watch import adopt_new_worktrees, watched_checkouts


def watched(engine):
    return {checkout.path for checkout in watched_checkouts(engine)}


def watching_checks(cli, folder):
    return [check for check in cli.json(folder, "doctor")["checks"] if check["name"] == "watching"]


def test_capturing_starts_watching_and_looking_does_not(cli, engine, repo):
    cli.json(repo, "resume")
    assert watched(engine) == set()
    cli.json(repo, "capture")
    assert watched(engine) == {repo.path}


def test_watching_a_subfolder_watches_its_repository_and_takes_no_snapshot(cli, repo):
    repo.write({"src/a.py": ""})
    assert cli.json(repo, "watch", "src")["watching"] == [str(repo.path)]
    assert cli.json(repo, "resume")["snapshot_count"] == 0


def test_a_subfolder_that_holds_a_submodule_still_means_its_own_repository(cli, repo, tmp_path):
    library = Repo.new(tmp_path / "library")
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.path), "src/library")
    assert cli.json(repo.path / "src", "watch")["watching"] == [str(repo.path)]


def test_a_folder_of_repositories_is_watched_though_it_is_inside_another(cli, engine, repo):
    code = repo.path / "code"
    wanted = {Repo.new(code / "one").path, Repo.empty(code / "acme/two").path}
    Repo.new(code / "node_modules/dependency")
    cli.json(repo, "watch", code)
    assert watched(engine) == wanted
    cli.json(repo, "unwatch", code)
    assert watched(engine) == set()


def test_one_broken_repository_does_not_stop_the_others(cli, engine, repo, tmp_path):
    (tmp_path / "broken/.git").mkdir(parents=True)
    outcome = cli.run(tmp_path, "watch")
    assert (outcome.status, f"Skipped {tmp_path / 'broken'}" in outcome.err) == (0, True)
    assert watched(engine) == {repo.path}


def test_a_folder_with_nothing_to_watch_is_not_found(cli, tmp_path):
    for command in ("watch", "unwatch"):
        assert cli.error(tmp_path, command)["code"] == "not_found"
        assert "nowhere" in cli.error(tmp_path, command, "nowhere")["message"]


def test_unwatching_keeps_the_history(cli, engine, repo):
    cli.json(repo, "capture", "idea")
    assert cli.json(repo, "unwatch")["unwatched"] == [str(repo.path)]
    assert (watched(engine), cli.json(repo, "resume")["hypothesis"]) == (set(), "idea")
    assert "was not being watched" in cli.text(repo, "unwatch")


def test_a_deleted_folder_is_named_by_doctor_and_can_be_unwatched(cli, repo, tmp_path):
    saved = cli.json(repo, "capture", "idea")
    shutil.rmtree(repo.path)
    [check] = watching_checks(cli, tmp_path)
    assert (check["ok"], f"{repo.path} is gone" in check["detail"]) == (False, True)
    cli.json(tmp_path, "unwatch", repo.path)
    assert watching_checks(cli, tmp_path)[0]["ok"]
    assert cli.json(tmp_path, "show", saved["id"])["hypothesis"] == "idea"


def test_a_moved_folder_is_watched_in_its_new_place_only(cli, engine, repo, tmp_path):
    cli.json(repo, "watch")
    moved = repo.path.rename(tmp_path / "moved")
    cli.json(moved, "watch")
    assert watched(engine) == {moved}


def test_a_moved_folder_can_be_unwatched_in_its_new_place(cli, engine, repo, tmp_path):
    cli.json(repo, "watch")
    cli.json(repo.path.rename(tmp_path / "moved"), "unwatch")
    assert watched(engine) == set()


def test_a_worktree_added_later_is_watched_and_may_be_removed(cli, engine, repo, tmp_path):
    cli.json(repo, "watch")
    side = repo.worktree(tmp_path / "side", "side")
    adopt_new_worktrees(engine)
    assert watched(engine) == {repo.path, side.path}
    repo.git("worktree", "remove", str(side.path))
    assert [check["ok"] for check in watching_checks(cli, repo)] == [True]


def test_unwatching_from_a_new_worktree_unwatches_its_clone(cli, engine, repo, tmp_path):
    cli.json(repo, "watch")
    cli.json(repo.worktree(tmp_path / "side", "side"), "unwatch")
    assert watched(engine) == set()
