#!/bin/sh
# Installs the wheel, installs from a git URL and builds the bundle, and runs smoke.py on each. For Linux.
# The wheel also has each of its modules imported, and each of its commands run.
set -eu
cd -P "$(dirname "$0")/.."

make --silent dev-setup
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

smoke() {
    echo "Trying $1."
    xvfb-run --auto-servernum "$checkout/.venv/bin/python" "$checkout/packaging/smoke.py" "$2"
}

outside() {
    (cd "$scratch" && venv/bin/pip --quiet --disable-pip-version-check "$@")
}

# As a release is made: the wheel from the source archive, so that a file which that lacks is missed.
.venv/bin/hatchling build --target sdist --directory "$scratch" >/dev/null
.venv/bin/pip wheel --quiet --no-deps --no-build-isolation --wheel-dir "$scratch" "$scratch"/*.tar.gz
.venv/bin/python -m venv "$scratch/venv"
outside install --no-compile --constraint "$checkout/packaging/constraints.txt" "$scratch"/*.whl
# With the install's own Python, which has none of the dev extra. The second also takes smoke.py's steps.
echo 'Trying the wheel.'
"$scratch/venv/bin/python" packaging/import_modules.py
xvfb-run --auto-servernum "$scratch/venv/bin/python" packaging/run_commands.py

# The libraries stay, which saves a minute. The URL's HEAD is installed, without uncommitted changes.
outside uninstall --yes wherewasi
url=$(.venv/bin/python -c 'import pathlib; print(pathlib.Path.cwd().as_uri())')
outside install --constraint "$checkout/packaging/constraints.txt" "git+$url"
smoke 'the install from a git URL' "$scratch/venv/bin/wwi"

make --silent bundle
cp -a dist/wherewasi "$scratch/moved bundle"
smoke 'the bundle' "$scratch/moved bundle/wherewasi"
