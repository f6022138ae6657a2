def checks(cli, folder):
    return {check["name"]: check for check in cli.json(folder, "doctor")["checks"]}


def test_it_needs_no_repository_and_finds_only_the_tray_missing(cli, tmp_path):
    found = checks(cli, tmp_path)
    assert all(check.keys() == {"name", "ok", "detail"} and check["detail"] for check in found.values())
    assert {name: check["ok"] for name, check in found.items() if name != "tray"} == dict.fromkeys(
        ["git", "settings", "journal", "local history", "search", "explore", "watching"], True
    )
    assert not found["tray"]["ok"]


def test_a_new_journals_size_is_the_same_the_second_time(cli, tmp_path):
    assert checks(cli, tmp_path)["journal"] == checks(cli, tmp_path)["journal"]


def test_a_bad_setting_is_a_failed_check_and_a_warning_elsewhere(cli, home, repo):
    home.config_dir.mkdir()
    home.config_file.write_text("[attention]\naway_aftr = 5\n")
    check = checks(cli, repo)["settings"]
    assert (check["ok"], "line 2: `attention.away_aftr`" in check["detail"]) == (False, True)
    outcome = cli.run(repo, "capture", "idea")
    assert (outcome.status, "away_aftr" in outcome.err) == (0, True)


def test_a_missing_git_fails_its_own_check_only(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    found = checks(cli, tmp_path)
    assert (found["git"]["ok"], found["journal"]["ok"]) == (False, True)
    assert "Install git" in found["git"]["detail"]


def test_a_home_that_is_a_file_is_named(cli, home, repo):
    home.data_dir.write_text("")
    assert str(home.data_dir) in checks(cli, repo)["journal"]["detail"]
    assert "WHEREWASI_HOME" in cli.error(repo, "capture", "idea")["hint"]
