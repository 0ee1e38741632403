PYTHON ?= python3
BIN := .venv/bin
DATABASE ?= headroom.duckdb
# One process more than two cores, since a build often waits for the disk. Files run in the order given.
PYTEST := $(BIN)/pytest -q -n 3 --dist loadfile --no-loadscope-reorder
SPARK_TESTS := tests/integration/test_spark.py

.PHONY: build test lint shell docs bench spark test-spark test-all java

build: .venv/installed
	$(BIN)/dbt build

test: lint
	$(PYTEST) --ignore $(SPARK_TESTS)

# Spark's tests take longest, so they start first.
test-all: .venv/installed-spark java lint
	$(PYTEST) $(SPARK_TESTS) tests benchmarks

lint: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/sqlfluff lint --processes 2 models tests/sql/invariants

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks.speed $(ARGS)

spark: .venv/installed-spark
	$(BIN)/python spark/run.py "$$SETTINGS" $(ARGS)

test-spark: .venv/installed-test .venv/installed-spark java
	$(BIN)/pytest -q $(SPARK_TESTS)

# Spark 4 needs Java 17 or later.
java:
	@java -version 2>&1 | grep -Eq 'version "(1[7-9]|[2-9][0-9])' || { \
		sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); \
		$$sudo apt-get update -qq && $$sudo apt-get install -qq -y openjdk-17-jre-headless; \
	} || { echo "Install Java 17 and try again."; exit 1; }

shell: .venv/installed
	$(BIN)/duckdb -readonly "$(DATABASE)"

# Compiled with the vars of the last build, if there is one.
docs: .venv/installed
	vars=$$($(BIN)/duckdb -readonly -list -noheader "$(DATABASE)" \
		"select (vars::varchar)[2:-2] from main_headroom_work.headroom_settings" 2>/dev/null); \
	$(BIN)/dbt docs generate --vars "{headroom_database: \"$(DATABASE)\", $$vars}"
	$(BIN)/dbt docs serve $(ARGS)

# uv installs, because pip refuses one of dbt's requirements on Python 3.15: see pyproject.toml.
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python
PRINT_SUPPORTED_PYTHON := -c 'import sys; print(sys.executable) if sys.version_info >= (3, 14) else sys.exit( \
	"Headroom needs Python 3.14 or later, not %d.%d. Run: make PYTHON=/path/to/python3" % sys.version_info[:2])'

# .venv is replaced only if its interpreter is missing or too old. $(PYTHON) is also tried outside
# the clone, since pyenv may lack the version in .python-version.
# Without the marker file an earlier install may be partial, so every package is reinstalled.
.venv/installed: pyproject.toml $(BIN)/python
	@test -f .venv/pyvenv.cfg && $(BIN)/python $(PRINT_SUPPORTED_PYTHON) >/dev/null 2>&1 || { \
		python=$$($(PYTHON) $(PRINT_SUPPORTED_PYTHON) 2>/dev/null || (cd / && $(PYTHON) $(PRINT_SUPPORTED_PYTHON))) \
		&& "$$python" -m venv --clear --without-pip .venv; }
	$(BIN)/python -m ensurepip --default-pip >/dev/null
	$(BIN)/python -m pip install --quiet 'uv>=0.14,<1'
	$(INSTALL) $(if $(wildcard $@),,--reinstall) --editable .
	touch $@

.venv/installed-%: .venv/installed
	$(INSTALL) --editable '.[$*]'
	touch $@

# An empty rule, so that a missing interpreter makes .venv/installed out of date.
$(BIN)/python:
