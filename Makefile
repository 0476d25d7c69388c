PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs

demo: .venv/installed
	$(BIN)/evoplay demo

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses=auto --dist=worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright

docs: .venv/installed
	$(BIN)/python -m evoplay.runs.settings_page > docs/settings.md

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	@echo "Installing Evoplay and its libraries into .venv ..."
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	@echo "Installing Evoplay and its development tools into .venv ..."
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed
