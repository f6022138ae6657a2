"""The `embeddings` command: the model behind search by meaning."""

from typing import TYPE_CHECKING

import click
from msgspec.structs import replace

from wherewasi.cli.invocation import Invocation, with_json

if TYPE_CHECKING:
    from wherewasi.search.switch_model import Status


@click.group(invoke_without_command=True, short_help="Show or switch the model behind search by meaning.")
@with_json
def embeddings(invocation: "Invocation[Status]") -> None:
    """Show the model behind search by meaning, and how much is still to be embedded."""
    if click.get_current_context().invoked_subcommand is None:
        _show(invocation)


@embeddings.command(short_help="Switch to another model.")
@click.argument("provider", type=click.Choice(["local", "openai", "ollama", "off"]))
@click.option(
    "--model",
    default="",
    help="Name the model. A local one is a Hugging Face name, a folder, or `multilingual`.",
)
@click.option("--url", default="", help="The server, for one that is OpenAI-compatible or Ollama.")
@click.option(
    "--key", default="", metavar="NAME", help="Send this stored key instead of the provider's usual one."
)
@with_json
def use(invocation: "Invocation[Status]", provider: str, model: str, url: str, key: str) -> None:
    """Try the model, save the choice in config.toml, and embed everything again in the background."""
    from wherewasi.cli.output.progress import progress_bar
    from wherewasi.config import ModelSettings
    from wherewasi.search import switch_model, worker_schedule

    with progress_bar() as progress:
        switch_model.use(invocation.engine, ModelSettings(provider, model, url, key), progress)
    if started := worker_schedule.is_due(invocation.engine):
        worker_schedule.start(invocation.engine)
    _show(invocation, started)


def _show(invocation: "Invocation[Status]", just_started: bool = False) -> None:
    from wherewasi.cli.output.results import print_status
    from wherewasi.search import switch_model

    status = switch_model.status(invocation.engine)
    status = replace(status, working=status.working or just_started)
    invocation.answer(status, lambda: print_status(status))


COMMANDS = (embeddings,)
