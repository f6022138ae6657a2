import os
import shutil

import pytest

from tests.support.repos import Repo
from tests.support.shells import Shell, prepare_home
from wherewasi.setup import shell_hook


@pytest.fixture(params=["bash", "zsh", "fish"])
def name(request):
    if not shutil.which(request.param):
        pytest.skip(f"needs {request.param}")
    return request.param


@pytest.fixture
def variables(name, tmp_path, monkeypatch):
    for variable, value in (variables := prepare_home(name, tmp_path / "user")).items():
        monkeypatch.setenv(variable, value)
    # Removing the integration must not reach what the developer's own shells have left.
    own = [tmp_path / "user" / f"wherewasi-commands-{os.getuid()}"]
    monkeypatch.setattr("wherewasi.editors.last_command._folders", lambda: own)
    return variables


@pytest.fixture
def repo(tmp_path):
    return Repo.new(tmp_path / ("a long [name] " * 8) / "shop 100%")


@pytest.fixture
def shell(name, variables, cli, repo):
    cli.json(repo, "setup", "shell", name)
    repo.write({"src/check": "#!/bin/sh\ntest -e ../fixed || exit 3\n"})
    (repo.path / "src/check").chmod(0o755)
    with Shell(name, repo.path / "src", variables) as shell:
        yield shell


def last(me, repo):
    command = me.capture(repo).command
    return command and (command.text, command.status)


def test_the_last_command_is_kept_masked_with_its_status(shell, me, repo):
    shell.run("./check --password hunter2 '$x *'")
    for passed_over in ("", "ls", " echo private", "export A=private", "cd /", "echo elsewhere"):
        shell.run(passed_over)
    assert last(me, repo) == ("./check --password [masked] '$x *'", 3)


def test_a_repeated_command_has_its_new_status(shell, me, repo):
    shell.run("./check")
    repo.write({"fixed": ""})
    shell.run("./check")
    assert last(me, repo) == ("./check", 0)


def test_the_users_own_prompt_still_sees_the_status(shell, name):
    shell.run("./check")
    assert "was-3" in shell.run(
        {"bash": "echo was-$seen", "zsh": "echo was-$?", "fish": "echo was-$status"}[name]
    )


def test_a_command_stays_with_the_branch_that_it_was_run_on(shell, me, repo):
    repo.git("branch", "other")
    shell.run("./check")
    me.capture(repo)
    shell.run("git switch --quiet other")
    assert last(me, repo) is None
    assert me.card(repo, "main").command.text == "./check"


def test_a_command_after_a_cd_belongs_where_it_ran(shell, me, repo, tmp_path):
    shell.run(f"cd {(other := Repo.new(tmp_path / 'other')).path} && true")
    assert (last(me, repo), last(me, other)[1]) == (None, 0)


def test_a_forgotten_command_does_not_come_back(shell, me, repo, cli):
    shell.run("./check")
    cli.json(repo, "forget", me.capture(repo).id, "--yes")
    assert last(me, repo) is None


def test_setting_up_twice_adds_one_line_and_removing_restores_the_file(name, variables, cli, repo, tmp_path):
    def contents():
        return {
            it: text for it in (tmp_path / "user").rglob("*") if it.is_file() and (text := it.read_text())
        }

    before = contents()
    assert [cli.json(repo, "setup", "shell", name)["changed"] for _ in range(2)] == [True, False]
    cli.json(repo, "setup", "shell", name, "--remove")
    assert contents() == before


@pytest.mark.parametrize("name", ["bash"])
@pytest.mark.parametrize(
    "order",
    [
        *("ours history", "history ours", "ours starship", "starship ours", "ours starship history"),
        *("ours history starship", "ours shared", "ours array", "ours after"),
    ],
)
def test_the_status_is_right_whatever_else_runs_at_bashs_prompt(variables, cli, me, repo, tmp_path, order):
    starship = os.getenv("WHEREWASI_TEST_STARSHIP") or pytest.skip("needs WHEREWASI_TEST_STARSHIP")
    start_up = tmp_path / "user/.bashrc"
    start_up.write_text("")
    cli.json(repo, "setup", "shell", "bash")
    lines = {
        "ours": start_up.read_text(),
        "history": 'PROMPT_COMMAND="history -a; $PROMPT_COMMAND"',
        "shared": 'PROMPT_COMMAND="history -a; echo other >>$HISTFILE; history -n; $PROMPT_COMMAND"',
        "array": 'PROMPT_COMMAND=(true "${PROMPT_COMMAND[@]}")',
        "after": 'PROMPT_COMMAND="$PROMPT_COMMAND; true"',
        "starship": f'eval "$({starship} init bash)"',
    }
    start_up.write_text("\n".join(["PS1='ready''>'", *(lines[each] for each in order.split())]))
    (tmp_path / "user/.config").mkdir()
    (tmp_path / "user/.config/starship.toml").write_text("format = 'ready>'\n")
    with Shell("bash", repo.path, variables | {"TERM": "xterm"}) as shell:
        for status in (3, 0, 7):
            shell.run(command := f"sh -c 'exit {status}'")
            assert last(me, repo) == (command, status)


def test_the_copy_of_an_earlier_release_is_replaced(name, variables, cli, repo, home):
    cli.json(repo, "setup", "shell", name)
    script = home.data_dir / f"shell.{name}"
    current = script.read_text()
    script.write_text("# an earlier one\n")
    shell_hook.update_scripts(home)
    assert ([it.name for it in home.data_dir.glob("shell.*")], script.read_text()) == ([script.name], current)
