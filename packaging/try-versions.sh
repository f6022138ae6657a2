#!/bin/sh
# Tries both ends of the supported versions: the newest Python, and each library's declared lower bound.
# Also checks that every supported system has wheels. For Linux. Usage: try-versions.sh NEWEST_PYTHON
set -eu
newest_python=${1:?usage: try-versions.sh NEWEST_PYTHON}
cd -P "$(dirname "$0")/.."

make --silent dev-setup
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The tests that lean hardest on a library's own behaviour. smoke.py reaches the other libraries.
library_tests='
tests/core/calendars/test_events.py
tests/core/code_index/test_chunks.py
tests/core/config/test_save.py
tests/core/explore/test_pages.py
tests/core/setup/agent_clients/test_setup.py
tests/core/sync/test_linking.py
'

# Takes the environment's folder and a display's number, since xvfb-run cannot find two free ones at once.
smoke() {
    xvfb-run --auto-servernum --server-num "$2" "$1/bin/python" packaging/smoke.py "$1/bin/wherewasi"
}

try_newest_python() {
    venv=$scratch/newest
    echo "Trying $("$newest_python" --version)."
    "$newest_python" -c 'import sys; assert sys.version_info >= (3, 15), "This is not the newest Python."'
    "$newest_python" -m venv "$venv"
    "$venv/bin/pip" install --quiet --only-binary :all: --constraint packaging/constraints.txt .
    "$venv/bin/python" packaging/import_modules.py
    smoke "$venv" 200
}

try_lowest_versions() {
    venv=$scratch/lowest
    echo 'Trying the lowest declared versions.'
    .venv/bin/python packaging/lowest_versions.py >"$scratch/bounds.txt"
    printf '%s\n' hypothesis pytest pytest-qt >"$scratch/tools.txt"
    # uv keeps the versions that are in its output file, wherever the bounds allow them.
    cp packaging/constraints.txt "$scratch/lowest.txt"
    .venv/bin/uv venv --quiet --python .venv "$venv"
    .venv/bin/uv pip compile --quiet --python "$venv" --only-binary :all: --constraints "$scratch/bounds.txt" \
        --output-file "$scratch/lowest.txt" pyproject.toml "$scratch/tools.txt"
    .venv/bin/uv pip install --quiet --python "$venv" --compile-bytecode --requirements "$scratch/lowest.txt" \
        --build-constraints packaging/constraints.txt --refresh-package wherewasi .
    # shellcheck disable=SC2086
    "$venv/bin/pytest" --quiet $library_tests
    smoke "$venv" 300
}

# Side by side, since each spends much of its time waiting.
try_lowest_versions >"$scratch/lowest.log" 2>&1 &
lowest=$!
(.venv/bin/python packaging/resolve_wheels.py; try_newest_python) &
newest=$!
status=0
wait "$newest" || status=1
wait "$lowest" || status=1
cat "$scratch/lowest.log"
exit "$status"
