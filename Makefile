PYTHON ?= python3
BIN := .venv/bin

.PHONY: run demo install test test-all lint bench chaos lock

run: .venv/runtime
	$(BIN)/doorkeep serve $(ARGS)

demo: .venv/runtime
	$(BIN)/doorkeep demo $(ARGS)

install: .venv/development

# The tests start Python dozens of times, so it keeps its bytecode.
test: .venv/development
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses 2 $(ARGS)

test-all:
	$(MAKE) test ARGS="--slow $(ARGS)"

lint: .venv/development
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/development
	$(BIN)/python -m benchmarks $(ARGS)

chaos: .venv/development
	$(BIN)/python -m tests.chaos $(ARGS)

# Needs uv. Pins every dependency for all platforms.
lock:
	uv pip compile --quiet pyproject.toml --extra dev $(LOCK) --output-file requirements-dev.txt
	uv pip compile --quiet pyproject.toml --constraint requirements-dev.txt $(LOCK) --output-file requirements.txt
LOCK := --python-version 3.11 --universal --no-header --no-annotate

.venv/runtime: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Doorkeep needs Python 3.11 or newer: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	@touch $@

.venv/development: .venv/runtime requirements-dev.txt
	$(BIN)/python -m pip install --quiet --requirement requirements-dev.txt
	@touch $@
