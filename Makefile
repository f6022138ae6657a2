# Every target does its own set-up. PYTHON=python3.12 chooses the interpreter for .venv.
export PYTHON
BIN := .venv/bin
# tests/conftest.py says which tests stay on one worker.
IN_GROUPS := --numprocesses 3 --dist loadgroup
# REPORTS=FOLDER keeps a JUnit report of each run there.
report = $(if $(REPORTS),--junitxml='$(REPORTS)/$(1).xml')

.PHONY: help run test lint bytecode test-parts test-desktops docs bench bundle dev-setup

help:
	@echo 'make run     set up, then start the tray app'
	@echo 'make test    set up, then run the linters, the type checker and the tests'
	@echo 'make docs    set up, then write the generated docs and pin new public names'
	@echo 'make bench   set up, then run the benchmarks (options go in ARGS="...")'
	@echo 'make bundle  set up, then build a copy that needs no Python, in dist/'

run:
	@sh packaging/environment.sh run
	@if [ "$$(uname -s)" = Linux ] && [ -z "$$DISPLAY$$WAYLAND_DISPLAY" ]; then \
		echo 'There is no display for the tray app, so this runs `wherewasi resume` instead.' >&2; \
		exec $(BIN)/wherewasi resume; \
	else \
		sh packaging/system-packages.sh qt; \
		exec $(BIN)/wherewasi tray; \
	fi

test: dev-setup
	@$(MAKE) --no-print-directory --jobs 2 --output-sync lint bytecode
ifeq ($(shell uname -s),Linux)
	@$(MAKE) --no-print-directory --jobs 2 --output-sync test-parts test-desktops
else
	$(BIN)/pytest $(IN_GROUPS) -m portable
endif

lint:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --platform linux
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports
	$(BIN)/deptry core desktop resources

# Tests start hundreds of processes. Where Python may not write bytecode, each would compile the source,
# and each worker the tests.
bytecode:
	$(BIN)/python -m compileall -q core desktop resources tests/support
ifeq ($(shell uname -s),Linux)
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --collect-only -qqq
endif

# The desktop tests mostly wait, so these run beside them. They give way, as the others race for the keyboard.
test-parts:
	nice -n 19 $(BIN)/pytest $(IN_GROUPS) --ignore tests/e2e $(call report,parts)

test-desktops:
	$(BIN)/pytest --numprocesses 2 --dist worksteal tests/e2e $(call report,e2e)

docs: dev-setup
	$(BIN)/python -m tests.released.reference

bench: dev-setup
	$(BIN)/python -m tests.benchmarks $(ARGS)

bundle: dev-setup
	$(BIN)/pyinstaller --noconfirm --log-level WARN packaging/bundle/wherewasi.spec

# Missing libraries are named but stop nothing: Qt may find them where the check does not look.
dev-setup:
	@sh packaging/environment.sh dev
	@sh packaging/system-packages.sh qt || true
