"""What the shell integration adds to a prompt."""

import os
from contextlib import ExitStack
from functools import partial
from unittest.mock import patch

from tests.benchmarks.figures import Figure, median_milliseconds
from tests.support.repos import Repo
from tests.support.shells import Shell, prepare_home
from wherewasi.setup.shell_hook import SHELLS, set_up
from wherewasi.system.home import Home


def measure(folder):
    (deep := Repo.new(folder / "shop").path / "a/b/c").mkdir(parents=True)
    for name in SHELLS:
        hooked, bare = (prepare_home(name, folder / name / each) for each in ("hooked", "bare"))
        with patch.dict(os.environ, hooked), ExitStack() as stack:
            set_up(Home.at(folder / "home"), name, remove=False)
            shells = [stack.enter_context(Shell(name, deep, each)) for each in (hooked, bare)]
            ours, plain = median_milliseconds(200, *(partial(each.run, "false") for each in shells))
        assert any((folder / name / "hooked").glob("wherewasi-commands-*/*"))
        yield Figure(
            f"Added to a {name} prompt", ours - plain, "ms", plain, "the prompt without it", most_value=5
        )
