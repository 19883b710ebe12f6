PYTHON ?= python3
BIN := .venv/bin
ROBOT := src/farman/robot/corpora/es
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt

.PHONY: demo test setup lint models wheel benchmarks

demo: .venv/base
	$(BIN)/farman train $(ROBOT)/train.csv --language es -o demo.farman
	$(BIN)/farman parse demo.farman "avanza dos metros y medio" "gira 35° a la izquierda" "qué hora es"
	$(BIN)/farman evaluate demo.farman $(ROBOT)/test.csv

test: setup
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

setup: .venv/all

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

models: .venv/base
	$(BIN)/python -m farman.robot.build

# Builds a wheel, and runs it from outside the checkout with only what it declares. EXTRAS="serve onnx" tries those too.
wheel: .venv/base
	$(BIN)/python tests/release/installed.py base $(EXTRAS)

# The neural benchmarks take about an hour on a CPU, so they are run by name: see docs/benchmarks.md.
benchmarks: setup .venv-spacy/ready
	for name in accuracy speed interfaces scale reading robot labelling serving; do \
		$(BIN)/python benchmarks/$$name.py || exit; \
	done

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/base: pyproject.toml | .venv/pyvenv.cfg
	$(INSTALL) --editable .
	touch $@

.venv/all: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) --editable '.[all,dev]'
	touch .venv/base $@

.venv-spacy/ready:
	$(PYTHON) -m venv .venv-spacy
	.venv-spacy/bin/pip install --quiet spacy
	touch $@
