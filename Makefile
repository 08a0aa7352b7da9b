PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: install-check generated check test test-long lint fuzz mutation

check: $(VENV)/with-plot
	$(BIN)/sgaproof check

test: $(VENV)/with-test
	$(BIN)/pytest -n 2 -m "not long"

test-long: $(VENV)/with-test
	$(BIN)/pytest -n 2 -m long

lint: $(VENV)/with-lint $(VENV)/with-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Run this after a change to the lectures, to printing or to a docstring; tests hold the files current.
generated: $(VENV)/with-test
	$(BIN)/python docs/reference/generate.py
	$(BIN)/python -m sgaproof.report.dependencies
	$(BIN)/sgaproof latex -o derivations/lectures.tex --force

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

# One stamp for each extra, so that a target installs only what it needs.
$(VENV)/with-%: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	@touch $@

install-check: $(VENV)/with-install
	$(BIN)/python tests/install/run.py

fuzz: $(VENV)/with-test
	$(BIN)/python tests/fuzz.py

mutation: $(VENV)/with-mutation
	$(BIN)/python tests/mutation/run.py
