# `make app` opens the app; `make test` and `make lint` check it. Each builds .venv first, if need be.

PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: app test test-wheel lint dev

app: .venv/app.stamp
	$(BIN)/thnet app $(ARGS)

test: dev
	$(BIN)/python -m pytest $(ARGS)

test-wheel: dev
	$(BIN)/python -m pytest -m wheel tests/test_wheel.py

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

dev: .venv/dev.stamp

.venv/app.stamp: requirements.txt
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'THNet needs Python 3.11 or newer: make PYTHON=python3.11')"
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -r requirements.txt -e .
	touch $@

.venv/dev.stamp: requirements-dev.txt .venv/app.stamp
	$(BIN)/python -m pip install -r requirements-dev.txt
	touch $@
