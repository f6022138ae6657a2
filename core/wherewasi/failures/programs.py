"""The programs and tasks that test, build or lint, and what their exit statuses mean."""

from wherewasi.model.failures import BUILD, LINT, TEST

_PROGRAMS = {
    TEST: "pytest py.test unittest tox nox jest vitest mocha ava rspec phpunit pest ctest gotestsum bats",
    BUILD: "tsc vue-tsc ninja msbuild xcodebuild gcc g++ clang clang++ rustc javac webpack sphinx-build",
    LINT: "ruff flake8 pylint mypy pyright eslint biome oxlint stylelint rubocop golangci-lint shellcheck "
    "staticcheck phpstan pre-commit",
}
_TASKS = {
    TEST: "test tests spec specs e2e nextest verify",
    BUILD: "build compile assemble package",
    LINT: "lint check typecheck clippy vet",
}
KIND_OF_PROGRAM = {name: kind for kind, names in _PROGRAMS.items() for name in names.split()}
KIND_OF_TASK = {name: kind for kind, names in _TASKS.items() for name in names.split()}

NODE_RUNNERS = frozenset("npm pnpm yarn bun turbo nx".split())
GENERAL_RUNNERS = frozenset("make gmake just task mise bazel".split())
TASK_RUNNERS = {
    *NODE_RUNNERS,
    *GENERAL_RUNNERS,
    *"cargo go mvn mvnw gradle gradlew dotnet mix rake rails swift sbt cmake meson zig dart flutter".split(),
    *"deno composer hatch pdm poe playwright vite next ng docker node manage.py artisan".split(),
}
"""They run the task that an argument names."""
OTHER_SUBCOMMANDS = frozenset(
    "add install i ci get remove rm uninstall new init create search info help clean-install update "
    "autoupdate format".split()
)
"""After one of these, a word such as `test` is the name of something else."""

LAUNCHERS = (
    *((name,) for name in "time env nice command npx bunx uvx xvfb-run".split()),
    *((name, "run") for name in "uv poetry pipenv pixi rye pdm hatch".split()),
    *((name, "exec") for name in "bundle pnpm npm yarn".split()),
)
"""They run the command that follows them."""
INTERPRETERS = frozenset("python py sh bash zsh ruby php".split())

NEUTRAL_OPTIONS = frozenset(
    "-v -vv -vvv -q -qq -x -s -ra -race --verbose --quiet --silent --fix --ff --lf --last-failed --pdb --run "
    "--all --workspace --all-targets --nocapture --no-fail-fast --bail --coverage --watch -- . ./...".split()
)
"""They do not narrow what is run."""
ASKING_OPTIONS = frozenset("-h --help --version --collect-only --co --list --dry-run --fixtures".split())
"""With these, nothing is run."""

# From 126 up, the shell could not start the program, or a signal such as Ctrl+C stopped it. Crashes count.
_FIRST_SHELL_STATUS = 126
_CRASH_STATUSES = (134, 139)
_USAGE_STATUSES = {
    "pytest": (4, 5),
    "py.test": (4, 5),
    "cargo": (1,),
    "ruff": (2,),
    "eslint": (2,),
    "go": (2,),
    "unittest": (2, 5),
}


def is_failing_status(program: str, status: int) -> bool:
    """Say whether a status means that the work is at fault, and not the way the command was typed."""
    if status in _CRASH_STATUSES:
        return True
    return 0 < status < _FIRST_SHELL_STATUS and status not in _USAGE_STATUSES.get(program, ())


def telltale_words() -> list[str]:
    """Return words of which every such command has one. The shell hooks keep no other command for long."""
    words = {*KIND_OF_PROGRAM, *KIND_OF_TASK, "make", "mvn"}
    words |= {"Test"}  # as in Gradle's integrationTest
    return sorted(word for word in words if not any(other in word for other in words - {word}))
