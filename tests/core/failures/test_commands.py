import re

import pytest

from wherewasi.failures.commands import checks_in
from wherewasi.failures.programs import telltale_words

KINDS = {
    "test": """pytest -x tests/a.py 2>&1 , CI=1 uv run python3.12 -m pytest , ./gradlew :app:integrationTest ,
        pnpm --filter web run test:unit , npx vitest run , yarn jest , go test ./... , cargo nextest run ,
        bundle exec rspec , bash run-tests.sh , python manage.py test , cd web && npm test , clear; tox ,
        timeout 60 make -C lib test , mvn clean verify""",
    "build": "make , make -j8 all , cargo build --release , tsc -p . , mvn install ,"
    " cmake --build out , g++ a.cc",
    "lint": "ruff check . , npm run lint , cargo clippy , go vet ./... , ./scripts/check , pre-commit run -a",
    None: """git worktree add ../test , grep -r test . , test -e build , npm install jest , cargo add test ,
        pytest | tail , pytest || true , pytest; echo done , pytest --help , make install ,
        cargo run -- test ,
        ruff format , pip install pytest , cat build.log , vim test.py , python tests/data.py , pytest 'open ,
        npm ci , docker run test , pre-commit install""",
}


@pytest.mark.parametrize(
    ("kind", "command"), [(kind, it.strip()) for kind in KINDS for it in re.split(r" ,\s", KINDS[kind])]
)
def test_which_commands_test_build_or_lint(kind, command):
    assert [check.kind for check in checks_in(command)] == ([kind] if kind else [])
    assert kind is None or any(word in command for word in telltale_words())


@pytest.mark.parametrize(
    ("passed", "failed", "covers"),
    [
        ("python -m pytest -q", "pytest -x -k rounding", True),
        ("pytest -vv -k rounding", "pytest -k rounding", True),
        ("pytest tests/", "pytest tests/test_tax.py::test_half", True),
        ("cargo test", "cargo build", True),
        ("go test ./...", "go test ./tax/... -run Half", True),
        ("pytest -k rounding", "pytest", False),
        ("pytest -k rounding", "pytest -k coupons", False),
        ("pytest tests/test_tax.py", "pytest tests/test_tax.py tests/test_cart.py", False),
        ("pytest tests/unit", "pytest -k tests/unit", False),
        ("cargo test --lib", "cargo test", False),
        ("npm run test:unit", "npm run test:e2e", False),
        ("ruff check", "mypy", False),
    ],
)
def test_which_pass_answers_for_which_failure(passed, failed, covers):
    [passing], [failing] = checks_in(passed), checks_in(failed)
    assert passing.covers(failing) == covers
