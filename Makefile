PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --disable-pip-version-check --quiet --constraint constraints.txt

# Each of these files records a finished install, so that nothing is done twice.
PRODUCT := .venv/.product-installed
TEST_TOOLS := .venv/.test-tools-installed
NPM_PRODUCT := node_modules/.product-installed
NPM_TEST_TOOLS := node_modules/.test-tools-installed
FRONT_END := static/dist/.built
CLASS_ARCHIVE := .venv/.classes-archived

.PHONY: help setup run lint test test-long prerequisites test-setup
.NOTPARALLEL:

help:
	@echo "make run        install what is needed, then start Spark Forge"
	@echo "make setup      only install"
	@echo "make test       lint, then test with real Spark, PostgreSQL and a browser"
	@echo "make lint       ruff, mypy and import-linter"
	@echo "make test-long  the tests that take many minutes"

setup: $(PRODUCT) $(FRONT_END) $(CLASS_ARCHIVE)

run: setup
	@exec $(BIN)/spark-forge serve

lint: $(TEST_TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Two at once, since many tests wait for a time limit or for another process.
test: test-setup lint
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder

test-long: test-setup
	$(BIN)/pytest -m long

test-setup: $(TEST_TOOLS) $(NPM_TEST_TOOLS) setup
	@sh scripts/install-browser.sh
	@sh scripts/install-school-tools.sh

prerequisites:
	@PYTHON="$(PYTHON)" sh scripts/check-prerequisites.sh

$(PRODUCT): pyproject.toml constraints.txt | prerequisites
	@echo "Installing Python packages into .venv. PySpark is large, so the first time takes minutes."
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(PIP) --editable .
	@touch $@

# Without the archive Spark only starts more slowly, so a failure here stops nothing.
$(CLASS_ARCHIVE): $(PRODUCT)
	@echo "Preparing Spark for quick starts."
	@-$(BIN)/spark-forge prepare
	@touch $@

$(TEST_TOOLS): $(PRODUCT)
	@echo "Installing the test tools."
	@$(PIP) --editable '.[test]'
	@touch $@

$(NPM_PRODUCT): package.json package-lock.json | prerequisites
	npm ci --omit=dev
	@touch $@

$(NPM_TEST_TOOLS): package.json package-lock.json | prerequisites
	npm ci --include=dev
	@touch $@ $(NPM_PRODUCT)

# Folders are listed too, so that a deleted source file causes a build.
$(FRONT_END): package.json package-lock.json $(shell find static/src 2>/dev/null) | $(NPM_PRODUCT)
	@rm -rf static/dist
	npm run --silent build
	@touch $@
