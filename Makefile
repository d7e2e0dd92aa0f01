# Each start of the server would otherwise compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# `make dev UV=uv` installs with uv, which is much quicker but knows nothing of pip's configuration, such as a mirror.
UV ?=
BUILD_INPUTS := pyproject.toml setup.py $(wildcard world/*.pyx world/*.pxd world/*.h)
WEB := world/web
NPM := npm --prefix $(WEB) --silent
# Without Node.js everything but the browser client still builds and runs.
CLIENT := $(if $(shell command -v npm),$(WEB)/static/client.js)
PEERS := $(if $(CLIENT),$(patsubst %/package-lock.json,%/node_modules/.installed,$(wildcard bench/peers/package-lock.json)))
BENCH_VENV ?= build/bench-venv
FUZZ := build/fuzz
# Python was not built with the sanitizer, so that is loaded first, with the C++ library whose throws it intercepts.
SANITIZERS = LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)" \
	STILLWORLD_SANITIZED=1 ASAN_OPTIONS=detect_leaks=0 UBSAN_OPTIONS=print_stacktrace=1

.PHONY: run dev test fuzz lint bench clean

# Flags for the server go in ARGS: make run ARGS="--port 9000 --terrain flat"
run: $(VENV)/.built
	$(if $(CLIENT),@$(MAKE) --silent $(CLIENT) >&2)
	$(BIN)/stillworld serve $(ARGS)

# Installs what `test` and `lint` need.
dev: $(VENV)/.built-dev $(PEERS)

# Otherwise each process that imports NumPy starts threads that spin.
test: export OPENBLAS_NUM_THREADS ?= 1
test: dev
	$(if $(CLIENT),@$(MAKE) --silent $(CLIENT))
	$(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder $(ARGS)

# A copy of the code runs in $(FUZZ), on kernels that check every access. It needs GCC's sanitizers.
fuzz: export STILLWORLD_TRIALS ?= 100
fuzz: $(VENV)/.built-dev
	STILLWORLD_SANITIZED=1 $(BIN)/python setup.py --quiet build_ext --build-lib $(FUZZ)/kernels --build-temp $(FUZZ)/objects
	rm -rf $(FUZZ)/copy && mkdir $(FUZZ)/copy
	tar -c --exclude '*.so' --exclude node_modules pyproject.toml bench examples lua protocol tests world | tar -x -C $(FUZZ)/copy
	cp $(FUZZ)/kernels/world/*.so $(FUZZ)/copy/world
	cd $(FUZZ)/copy && $(SANITIZERS) $(abspath $(BIN))/python -m pytest -q --capture=sys --basetemp=inputs \
		tests/fuzz $(ARGS) || { echo "The last input is in $(FUZZ)/copy/inputs/last-input"; head -n 1 inputs/last-input; false; }

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(abspath $(BIN)):$$PATH" cython-lint world/*.pyx world/*.pxd
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/python -m protocol._reference | $(NPM) run types
	$(NPM) run check
	npm --prefix bench/peers --silent run check

# Only the results go to standard output: make bench ARGS=--json > run.json
bench: $(BENCH_VENV)/.built $(PEERS)
	@$(BENCH_VENV)/bin/python -m bench $(ARGS)

clean:
	rm -rf $(VENV) build *.egg-info world/*.so $(WEB)/node_modules $(WEB)/static bench/peers/node_modules

$(BIN)/python:
	$(if $(UV),$(UV) venv --quiet --seed --python "$$(command -v $(PYTHON))",$(PYTHON) -m venv) $(VENV)

$(VENV)/.built: $(BUILD_INPUTS) $(WEB)/package-lock.json | $(BIN)/python
	$(BIN)/pip install --quiet --editable . >&2
	touch $@

# The client's packages come first, or setup.py would install some of them too. Most of pip's are never imported,
# so they are compiled as they are needed.
$(VENV)/.built-dev: $(BUILD_INPUTS) $(WEB)/package-lock.json | $(BIN)/python $(if $(CLIENT),$(WEB)/node_modules/.dev)
	$(if $(UV),$(UV) pip install --python $(BIN)/python,$(BIN)/pip install --no-compile) --quiet --editable ".[dev]" >&2
	touch $@ $(VENV)/.built

# Jolt's binding needs Python 3.12, so the benchmarks have an environment of their own. BENCH_PYTHON chooses its Python.
$(BENCH_VENV)/bin/python:
	@"$(or $(BENCH_PYTHON),$$($(PYTHON) -m bench.which_python))" -m venv $(BENCH_VENV)

$(BENCH_VENV)/.built: $(BUILD_INPUTS) | $(BENCH_VENV)/bin/python
	@echo "Building Stillworld and installing its peers in $(BENCH_VENV)" >&2
	@$(BENCH_VENV)/bin/pip install --quiet --editable ".[bench]" >&2
	@touch $@

bench/peers/node_modules/.installed: bench/peers/package-lock.json
	@npm --prefix bench/peers --silent ci --include=dev >&2
	@touch $@

$(WEB)/node_modules/.dev: $(WEB)/package-lock.json
	$(NPM) ci --include=dev
	touch $@

$(WEB)/static/client.js: $(shell find $(WEB)/src -type f ! -name generated.d.ts)
	$(NPM) run build
