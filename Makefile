PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test benchmarks models reference

demo: .venv/.installed
	$(BIN)/hubbub demo

test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy
	$(BIN)/pytest

benchmarks: .venv/.peers
	$(BIN)/python -m benchmarks

models: .venv/.peers
	$(BIN)/python -m recipes ../shared/data

reference: .venv/.dev
	$(BIN)/python -m tests.docs.reference

.venv/.installed: pyproject.toml requirements/pins.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements/pins.txt --editable .
	touch $@

.venv/.dev: .venv/.installed requirements/dev.txt
	$(BIN)/pip install --quiet --constraint requirements/pins.txt --requirement requirements/dev.txt
	touch $@

.venv/.peers: .venv/.dev requirements/peers.txt
	$(BIN)/pip install --quiet --constraint requirements/pins.txt --requirement requirements/peers.txt
	touch $@
