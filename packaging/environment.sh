#!/bin/sh
# Brings .venv up to date with the pinned versions. Usage: environment.sh run|dev
set -eu
cd -P "$(dirname "$0")/.."

wanted=${1:?usage: environment.sh run|dev}
venv=$PWD/.venv
stamp=$venv/.set-up
unfinished=$venv/.unfinished

# macOS's own python3 is too old, and a newer one often goes by its version alone.
# 3.15 is last, since search by meaning is slower there.
first_recent_python() {
    for name in python3 python3.14 python3.13 python3.12 python3.11 python3.15; do
        "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo "$name" && return
    done
    echo python3
}

python=${PYTHON:-$(first_recent_python)}

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

base_of() {
    "$1" -c 'import os, sys; print(os.path.realpath(sys.base_prefix), sys.version_info[:2])' 2>/dev/null
}

is_usable() {
    [ ! -e "$unfinished" ] && [ -x "$venv/bin/python" ] || return 1
    # Scripts name their interpreter by its full path, so a moved or copied environment is no good.
    grep -qsF -e "#!$venv/bin/" -e " $venv/bin/" -e "\"$venv/bin/" "$venv/bin/pip" || return 1
    # After a system upgrade the interpreter may be another version, which sees none of the packages.
    "$venv/bin/python" -c 'import pip' 2>/dev/null || return 1
    [ -z "${PYTHON:-}" ] || [ "$(base_of "$python")" = "$(base_of "$venv/bin/python")" ]
}

is_current() {
    [ -x "$venv/bin/wherewasi" ] || return 1
    # The dev environment includes the other.
    grep -qsxF -e "$inputs $wanted" -e "$inputs dev" "$stamp"
}

create() {
    advice='Name another with PYTHON=, as in: make run PYTHON=python3.12'
    version=$("$python" -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null) ||
        fail "wherewasi needs Python 3.11 or newer, and $python does not run." "$advice"
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        fail "wherewasi needs Python 3.11 or newer, and $python is $version." "$advice"
    # $python may be the one in the environment that is about to go.
    python=$("$python" -c 'import os, sys; print(os.path.realpath(sys.executable))')
    # Debian and Ubuntu ship this part of the standard library separately.
    "$python" -c 'import ensurepip, venv' 2>/dev/null ||
        sh packaging/system-packages.sh install "python$version-venv" ||
        fail "Python $version cannot make a virtual environment without its venv and ensurepip modules."

    echo "Creating .venv with Python $version." >&2
    rm -rf "$venv"
    mkdir "$venv"
    : >"$unfinished"
    "$python" -m venv "$venv"
}

pip_install() {
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
        --constraint packaging/constraints.txt "$@"
}

inputs=$(cat pyproject.toml packaging/constraints.txt packaging/environment.sh | cksum)
if ! is_usable; then
    create
elif is_current; then
    exit 0
fi

project=.
[ "$wanted" = run ] || project='.[dev]'
echo "Installing the pinned Python packages into .venv. The first time takes a minute or two." >&2
rm -f "$stamp"
# Left behind only by an interruption, after which pip takes half-written packages for whole ones.
: >"$unfinished"
# Constraints do not reach an isolated build, so the backend is installed here, at its pinned version.
if pip_install hatchling editables && pip_install --no-build-isolation --editable "$project"; then
    echo "$inputs $wanted" >"$stamp"
    rm "$unfinished"
else
    [ $? -gt 128 ] || rm "$unfinished"
    fail "pip could not install the packages; its reason is above. The same command tries again."
fi
