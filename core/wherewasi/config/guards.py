"""Private choices that stand in for a mistyped line, where its default might give more away."""

from msgspec.structs import replace

from wherewasi.config.settings import ConfigProblem, ModelSettings, Settings

# A mistake in one of these leaves its default, which sends less.
_SAFE_TO_LOSE = ("explore.web_consent", "explore.background_fetch", "explore.public_indexes")


def guarded(settings: Settings) -> Settings:
    """Turn off what a mistake in the file could otherwise send to a public service, or show on a screen."""
    if not settings.problems:
        return settings
    if any(_may_widen_explore(problem) for problem in settings.problems):
        sources = tuple(source for source in settings.explore.sources if source == "git")
        settings = replace(settings, explore=replace(settings.explore, sources=sources))
        settings = _saying(settings, "explore", "Meanwhile explore asks no service.")
    lost_its_server = _may_have_lost_its_server(settings, "embeddings", settings.embeddings)
    may_be_meant_off = _may_have_lost(settings, "embeddings.provider") and not settings.embeddings.model
    if lost_its_server or may_be_meant_off:
        settings = replace(settings, embeddings=ModelSettings("off"))
        settings = _saying(settings, "embeddings", "Meanwhile search is by keyword.")
    if _may_have_lost_its_server(settings, "chat", settings.chat):
        settings = replace(settings, chat=ModelSettings("off"))
        settings = _saying(settings, "chat", "Meanwhile no chat model is asked.")
    if _may_have_lost(settings, "sync.background"):
        settings = replace(settings, sync=replace(settings.sync, background=False))
        settings = _saying(settings, "sync.background", "Meanwhile the tray does not sync by itself.")
    if _may_have_lost(settings, "appearance.presenting"):
        settings = replace(settings, presenting=True)
        settings = _saying(settings, "appearance.presenting", "Meanwhile notes are hidden.")
    return settings


def _may_have_lost(settings: Settings, key: str) -> bool:
    return any(key in (problem.key, *problem.other_keys) for problem in settings.problems)


def _may_widen_explore(problem: ConfigProblem) -> bool:
    return problem.may_concern("explore") and problem.key not in _SAFE_TO_LOSE


def _may_have_lost_its_server(settings: Settings, section: str, model: ModelSettings) -> bool:
    """Without its `url`, a provider that speaks OpenAI's protocol would be OpenAI itself."""
    in_doubt = any(problem.may_concern(section) for problem in settings.problems)
    return in_doubt and model.provider == "openai" and not model.url


def _saying(settings: Settings, prefix: str, consequence: str) -> Settings:
    """Add the consequence to the first problem that has it."""
    problems = list(settings.problems)
    index = next(index for index, problem in enumerate(problems) if problem.may_concern(prefix))
    problems[index] = replace(problems[index], hint=f"{problems[index].hint} {consequence}")
    return replace(settings, problems=tuple(problems))
