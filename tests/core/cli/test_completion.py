"""The printed scripts, loaded into real shells."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.commands import PATIENCE_SECONDS, PROGRAM

# Each loads the script, then prints what would be offered for the command line in $LINE.
DRIVERS = {
    "bash": (
        ["--norc", "-c"],
        'eval "$(wherewasi completion bash)"; COMP_WORDS=($LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));'
        'spec=($(complete -p "$COMP_WORDS")); "${spec[-2]}" "$COMP_WORDS"; printf "%s\\n" "${COMPREPLY[@]}"',
    ),
    # The two functions that put matches on the screen work only inside the line editor.
    "zsh": (
        ["-f", "-c"],
        'autoload -U compinit; compinit -u -D; eval "$(wherewasi completion zsh)";'
        "compadd() { print -l ${(P)@[-1]} }; _describe() { print -l ${${(P)@[-2]}%%:*} };"
        "words=(${=LINE}); CURRENT=$#words; $_comps[$words[1]]",
    ),
    "fish": (["--no-config", "-c"], "wherewasi completion fish | source; complete --do-complete $LINE"),
}


@pytest.mark.parametrize("shell", DRIVERS)
@pytest.mark.parametrize(("line", "offered"), [("wherewasi cap", "capture"), ("wwi switch fi", "fix/login")])
def test_commands_and_branches_are_completed(repo, tmp_path, shell, line, offered):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    repo.git("branch", "fix/login")
    options, script = DRIVERS[shell]
    path = f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        [shell, *options, script],
        cwd=repo.path,
        env=os.environ | {"PATH": path, "LINE": line, "HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    assert ([each.split("\t")[0] for each in done.stdout.splitlines()], done.stderr) == ([offered], "")
