PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
BUILD_INPUTS := pyproject.toml setup.py $(wildcard world/*.pyx world/*.pxd)

.PHONY: run test lint bench clean

# Flags for the server go in ARGS: make run ARGS="--port 9000 --terrain flat"
run: $(VENV)/.built
	$(BIN)/stillworld serve $(ARGS)

test: $(VENV)/.built-dev
	$(BIN)/pytest -n auto --dist loadfile $(ARGS)

lint: $(VENV)/.built-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(abspath $(BIN)):$$PATH" cython-lint world/*.pyx world/*.pxd
	$(BIN)/lint-imports
	$(BIN)/mypy

bench: $(VENV)/.built-dev
	$(BIN)/python -m bench $(ARGS)

clean:
	rm -rf $(VENV) build *.egg-info world/*.so

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.built: $(BUILD_INPUTS) | $(BIN)/python
	$(BIN)/pip install --quiet --editable . >&2
	touch $@

$(VENV)/.built-dev: $(BUILD_INPUTS) | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[dev]" >&2
	touch $@ $(VENV)/.built
