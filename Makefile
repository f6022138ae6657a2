# Every target does its own set-up. PYTHON=python3.12 chooses the interpreter for .venv.
export PYTHON
BIN := .venv/bin

.PHONY: help run test bench dev-setup

help:
	@echo 'make run     set up, then start the tray app'
	@echo 'make test    set up, then run the linters, the type checker and the tests'
	@echo 'make bench   set up, then run the benchmarks (options go in ARGS="...")'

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
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

bench: dev-setup
	$(BIN)/python -m tests.benchmarks $(ARGS)

# Missing libraries are named but stop nothing: Qt may find them where the check does not look.
dev-setup:
	@sh packaging/environment.sh dev
	@sh packaging/system-packages.sh qt || true
