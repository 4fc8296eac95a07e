PYTHON ?= python3
VENV ?= .venv
export PATH := $(abspath $(VENV))/bin:$(PATH)

.PHONY: setup demo test test-lowest lint generate bench clients mutate

setup: $(VENV)/.bee

$(VENV)/.bee: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --editable .
	touch $@

$(VENV)/.demo: $(VENV)/.bee
	$(VENV)/bin/pip install --quiet pytest
	touch $@

$(VENV)/.dev: $(VENV)/.bee
	$(VENV)/bin/pip install --quiet --editable '.[dev]'
	touch $@

# The example's tests fail, so the pipeline must exit 1.
demo: export PYTEST_ADDOPTS = -p no:cacheprovider
demo: export PYTHONDONTWRITEBYTECODE = 1
demo: $(VENV)/.demo
	cd examples/shop && pytest | bee-log | bee-pack | bee-truncate --as text --budget 1600; test $$? -eq 1

# Bee tells the result, but a fault in Bee must not pass its own tests: pytest's exit code counts too.
test: $(VENV)/.dev
	@rm -f build/tests.xml
	$(VENV)/bin/pytest -q -n auto --maxprocesses 4 --tb=short --no-summary --junitxml=build/tests.xml; code=$$?; \
	bee-trx build/tests.xml | bee-pack | bee-truncate --as text && exit $$code

# The tests that reach a dependency, with the lowest version of each that pyproject.toml admits.
LOWEST = build/lowest
LOWEST_TESTS = $(addprefix tests/, agent/test_mcp.py agent/test_runtime.py analysis/test_sarif.py cli \
	code/test_outline.py code/test_resolution.py code/test_syntax.py context coverage/test_diff.py results/test_damage.py \
	state/test_state.py store/test_backends.py store/test_import.py store/test_selection.py stream \
	usage/test_codex.py usage/test_rollout.py workspace/test_patches.py workspace/test_search.py test_generated.py)
test-lowest:
	$(PYTHON) -m venv --clear $(LOWEST)
	$(PYTHON) tests/floors.py > $(LOWEST)/floors.txt
	$(LOWEST)/bin/pip install --quiet --no-compile --requirement $(LOWEST)/floors.txt --editable .
	PYTHONDONTWRITEBYTECODE= $(LOWEST)/bin/pytest -q -n auto --maxprocesses 4 --tb=short $(LOWEST_TESTS)

# The four agents' clients, over a gigabyte. The tests find them through BEE_TEST_CLIENTS.
BEE_TEST_CLIENTS ?= build/clients
export BEE_TEST_CLIENTS := $(abspath $(BEE_TEST_CLIENTS))
clients:
	mkdir -p $(BEE_TEST_CLIENTS)
	cp tests/clients/package.json $(BEE_TEST_CLIENTS)
	cd $(BEE_TEST_CLIENTS) && npm install --ignore-scripts --no-package-lock --no-audit --no-fund

lint: $(VENV)/.dev
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy --strict lib
	$(VENV)/bin/lint-imports --no-cache --no-logo

generate: $(VENV)/.dev
	$(VENV)/bin/python -m bee.cli.generate
	$(VENV)/bin/python tests/promises.py

bench: $(VENV)/.dev
	$(VENV)/bin/python tests/bench/main.py $(BENCH)

# Plants small faults in a copy of one module, and lists those that the tests of its subject let pass.
# mutmut finds a package only in src/.
MODULE ?= results/summarize.py
TESTS ?= tests/$(dir $(MODULE))
mutate: $(VENV)/.dev
	$(VENV)/bin/pip install --quiet 'mutmut>=3.10,<4'
	rm -rf build/mutate && mkdir -p build/mutate
	cp -R lib build/mutate/src && cp -R examples schemas tests pyproject.toml build/mutate
	printf '%s\n' '[mutmut]' 'only_mutate=src/bee/$(MODULE)' 'also_copy=examples' ' schemas' \
		'pytest_add_cli_args_test_selection=' $(TESTS:%=' %') > build/mutate/setup.cfg
	cd build/mutate && mutmut run --max-children 1 && mutmut results
