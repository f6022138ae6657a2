"""Where the command starts. An agent's hook is told apart first, since it must not wait for click."""

import os
import sys


def main() -> None:
    match sys.argv[1:]:
        case ["hooks", "event", client] if not client.startswith("-"):
            _answer_hook(client)
        case ["--home", folder, "hooks", "event", client]:
            os.environ["WHEREWASI_HOME"] = folder
            _answer_hook(client)
        case _:
            from wherewasi.cli.main import main as run_command

            run_command()


def _answer_hook(client: str) -> None:
    from wherewasi.cli.hook_event import answer_hook

    answer_hook(client)
