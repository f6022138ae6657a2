"""Which model may be used. The user's own choice applies at once, and an inferred change never does."""

from wherewasi.config import ModelSettings, Settings
from wherewasi.model.errors import UnavailableError
from wherewasi.search.embeddings import providers
from wherewasi.search.vector_space import Space

OFF = "off"


def chosen_model(settings: Settings, space: Space | None) -> ModelSettings | None:
    """None if embeddings are off."""
    if settings.embeddings.provider == OFF:
        return None
    choice = providers.resolved(settings.embeddings)
    if space and not space.is_for(choice) and not settings.embeddings_chosen:
        raise UnavailableError(
            f"The stored vectors are from {space.model}, which config.toml no longer names.",
            f"`{use_command(space)}` keeps them, and `{use_command(choice)}` replaces them.",
        )
    return choice


def use_command(choice: ModelSettings | Space) -> str:
    usual = providers.resolved(ModelSettings(choice.provider))
    model = f" --model {choice.model}" if choice.model != usual.model else ""
    url = f" --url {choice.url}" if choice.url != usual.url else ""
    return f"wherewasi embeddings use {choice.provider}{model}{url}"
