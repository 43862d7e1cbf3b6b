PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs

demo: .venv/installed examples/churn.csv
	$(BIN)/reportgen build examples/churn.toml --out report

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The schemas and the README's picture; needs pdftoppm.
docs: demo
	$(BIN)/reportgen schema report > docs/report.schema.json
	$(BIN)/reportgen schema settings > docs/settings.schema.json
	pdftoppm -png -r 80 -singlefile report/report.pdf docs/page-one

examples/churn.csv: examples/simulate.py | .venv/installed
	$(BIN)/python examples/simulate.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -c constraints.txt -e .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -c constraints.txt -e '.[dev]'
	touch $@ .venv/installed
