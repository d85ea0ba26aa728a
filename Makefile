# Needs only Python 3.11+ and make. Everything is installed into .venv.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
INSTALL := $(PIP) -c .ci/constraints.txt
export TAKEBACK_DATA ?= $(CURDIR)/sessions

.PHONY: play test bench soak screenshots

play: .venv/app
	@$(BIN)/takeback $(ARGS)

test: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/pytest -n auto --dist worksteal $(ARGS)

# One folder's tests alone: make test-core, make test-tui and so on.
test-%: .venv/dev
	$(BIN)/pytest -n auto --dist worksteal tests/$* $(ARGS)

bench: .venv/peers
	$(BIN)/python tests/benchmarks/run.py $(ARGS)

soak: .venv/peers
	$(BIN)/pytest -m soak -n auto -rP $(ARGS)

screenshots: .venv/dev
	$(BIN)/python tests/support/screenshots.py

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

# Nothing is compiled. Where the tested versions have no build for this Python, the newest are used.
.venv/app: .venv/pyvenv.cfg pyproject.toml .ci/constraints.txt
	@echo "Setting Takeback up in .venv. This takes a minute or two, once."
	@$(INSTALL) --only-binary :all: -e . 2> /dev/null || $(PIP) --only-binary :all: -e . || { \
		echo "Takeback's libraries could not be installed for $$($(BIN)/python -V). If you are online,"; \
		echo "use one of Python 3.11 to 3.14, as in: rm -r .venv; make play PYTHON=python3.13"; exit 1; }
	@touch $@

.venv/dev: .venv/pyvenv.cfg pyproject.toml .ci/constraints.txt
	$(INSTALL) -e ".[dev]"
	@touch .venv/app $@

# Peers are installed only to be measured against.
.venv/peers: .venv/dev
	$(INSTALL) open_spiel pyminion
	@touch $@
