import subprocess
import sys

import pytest

from tests.support.repos import Repo
from wherewasi.editors.processes import Process
from wherewasi.editors.window_to_checkout import Locator, sole_checkout
from wherewasi.projects.from_folder import locate

_EDITOR = """
import subprocess, sys
waiting = [sys.executable, "-c", "import sys; sys.stdin.read()"]
helpers = [subprocess.Popen(waiting, cwd=folder) for folder in sys.argv[1:]]
print(flush=True)
sys.stdin.read()
for helper in helpers:
    helper.wait()
"""


@pytest.mark.parametrize(
    ("folders", "is_placed"),
    [(["shop", "shop/web"], True), (["shop", "blog"], False), (["blog"], False), ([], False)],
)
def test_an_editor_with_no_title_is_placed_by_its_helpers_only_if_they_agree(
    engine, repo, tmp_path, folders, is_placed
):
    repo.commit("Add", {"web/cart.py": ""})
    Repo.new(tmp_path / "blog")
    (locator := Locator()).set_checkouts([checkout := locate(engine, repo.path).place.checkout])
    command = [sys.executable, "-c", _EDITOR, *folders]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as editor:
        editor.stdout.readline()
        focus = sole_checkout(Process.find(editor.pid), locator.at_path)
    assert (focus and focus.checkout) == (checkout if is_placed else None)
