#!/bin/sh
# Puts a Windows Python with the pinned packages in DIR, for the tests that run under wine.
# Usage: windows-python.sh DIR; then set WHEREWASI_TEST_WINDOWS_PYTHON=DIR. Needs micromamba.
set -eu

folder=${1:?usage: windows-python.sh DIR}
here=$(cd -P "$(dirname "$0")" && pwd)
stamp=$folder/.set-up
python=${PYTHON:-python3}
# pip judges markers by this machine, so what only Windows needs is named too.
packages='alembic click colorama filelock GitPython httpx hypothesis icalendar keyring msgpack msgspec numpy packaging
platformdirs Protego psutil PyStemmer pytest pytest-qt python-dateutil pywin32-ctypes PyYAML recurring-ical-events
rich socksio SQLAlchemy tomlkit truststore tzdata watchdog'

inputs=$(cat "$here/constraints.txt" "$here/windows-python.sh" | cksum)
if grep -qsxF "$inputs" "$stamp"; then
    exit 0
fi
if [ -n "$(ls -A "$folder" 2>/dev/null)" ] && [ ! -e "$stamp" ]; then
    echo "$folder holds something else. Name a new or empty folder." >&2
    exit 1
fi

rm -rf "$folder"
# An empty stamp marks the folder as ours, so that an interrupted run can be repeated.
trap 'mkdir -p "$folder" && touch "$stamp"' EXIT
CONDA_OVERRIDE_WIN=10 micromamba create --yes --quiet --prefix "$folder" --platform win-64 \
    --override-channels -c conda-forge python=3.11 >&2
# micromamba puts pip in lib/, which wine could take for Lib/.
rm -rf "${folder:?}/lib" "${folder:?}/bin"
install() {
    "$python" -m pip install --quiet --disable-pip-version-check --root-user-action ignore --no-compile \
        --no-warn-conflicts --platform win_amd64 --python-version 3.11 --only-binary :all: \
        --target "$folder/Lib/site-packages" "$@" >&2
}
# shellcheck disable=SC2086
install --constraint "$here/constraints.txt" $packages
# The oldest Qt that we support. The pinned one needs an ICU library that wine 8 lacks.
install --no-deps PySide6-Essentials==6.8.3 shiboken6==6.8.3
echo "$inputs" >"$stamp"
