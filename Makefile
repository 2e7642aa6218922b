# Needs only Python 3.11 or later. To choose which one: make setup PYTHON=python3.12
PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv
INSTALL := $(UV) pip install --python $(BIN)/python --compile-bytecode
PYTEST := $(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder

.PHONY: setup test test-faults demo bench docs constraints

setup: .venv/.installed .venv/duckdb1/.installed

test: setup .venv/.tabnet
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/sqlfluff lint --processes 2 dbt_project/models
	$(PYTEST) -m 'not faults'

# Killed refreshes, the cluster and `serve`.
test-faults: setup
	$(PYTEST) -m faults

demo: setup
	$(BIN)/oncohort --workspace demo-workspace demo

bench: setup
	$(BIN)/python -m benchmarks

docs: setup
	$(BIN)/python docs/make_dictionary.py > docs/dictionary.md

# Pins the newest versions that pyproject.toml allows. uv.lock is not kept: it names the registry it came from.
constraints: | $(UV)
	rm -f uv.lock
	$(UV) export --quiet --python $(BIN)/python --all-extras --no-extra tabnet --no-hashes --no-emit-project \
		--no-annotate --no-header --output-file constraints.txt
	rm -f uv.lock

$(UV):
	@$(PYTHON) -c 'import sys; sys.exit("oncohort needs Python 3.11 or later." if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

.venv/.installed: pyproject.toml constraints.txt | $(UV)
	$(INSTALL) -c constraints.txt --editable '.[dev]'
	touch $@

# Only the tests need it. pip comes first because it takes a CPU build of torch where one is configured.
.venv/.tabnet: .venv/.installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt torch==2.13.0
	$(INSTALL) -c constraints.txt pytorch-tabnet2==4.6.0
	touch $@

# An old client, kept off the import path, with which a test opens a release.
.venv/duckdb1/.installed: | $(UV)
	$(INSTALL) --target $(@D) --only-binary duckdb 'duckdb==1.4.*'
	touch $@
