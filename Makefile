# Every target only wraps the `hslib` command, so Windows needs no make.
PROFILE ?= class
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

# A class's shared folder, where there is one.
HSLIB_MIRROR ?= $(wildcard ../shared/corpora)
export HSLIB_MIRROR

.PHONY: all demo test lab bench report site classifier

all: $(READY)
	$(BIN)/hslib run --profile "$(PROFILE)"

demo: $(READY)
	$(BIN)/hslib run --profile practice

test: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/pytest

lab: $(READY)
	$(BIN)/jupyter lab

bench: $(READY)
	$(BIN)/python -m benchmarks

report: $(READY)
	$(BIN)/hslib report

site: demo
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env --conf-dir docs . outputs/site

classifier: $(READY)
	$(BIN)/hslib build-classifiers

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("hslib needs Python 3.11 or newer, as in: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -c constraints.txt -e ".[dev]"
	$(BIN)/python -m pip install --no-deps -c constraints.txt laserembeddings
	touch $@
