# The first Python 3.11 or later on PATH, unless you choose one: make demo PYTHON=/path/to/python
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done)
BIN := .venv/bin
PIP_INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements.txt

.PHONY: install demo test lint chaos bench

install: .venv/.development

demo: .venv/.runtime
	@exec $(BIN)/gifty up --demo $(if $(PORT),--port $(PORT))

test: install
	@sh .ci/get-chromium
	$(BIN)/pytest --numprocesses 2 --dist worksteal -rfEs $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/gifty makemigrations --check --dry-run

chaos: install
	$(BIN)/python -m benchmarks.chaos $(ARGS)

bench: install
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Gifty needs Python 3.11 or later, and found none on PATH." >&2; exit 1; }
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml requirements.txt | $(BIN)/pip
	@echo "Installing Gifty into .venv; the first time takes a minute or two."
	$(PIP_INSTALL) --editable .
	@touch $@

.venv/.development: pyproject.toml requirements.txt | $(BIN)/pip
	@echo "Installing Gifty and its development tools into .venv; the first time takes a few minutes."
	$(PIP_INSTALL) --editable '.[dev]'
	@touch $@ .venv/.runtime
