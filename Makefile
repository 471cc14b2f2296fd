PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
NODE_INSTALLED := node_modules/.package-lock.json

.PHONY: run test lint faults lock

run: $(INSTALLED)
	$(BIN)/reeltag serve --demo $(ARGS)

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: $(INSTALLED) $(NODE_INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

faults: $(INSTALLED)
	$(BIN)/python -m benchmarks.faults mishaps
	$(BIN)/python -m benchmarks.faults same-tags
	$(BIN)/python -m benchmarks.faults soak

lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-header --no-annotate \
		pyproject.toml --output-file requirements.lock

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

$(INSTALLED): requirements.lock pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --compile-bytecode --python $(BIN)/python --requirement requirements.lock --editable . \
		--editable integrations/reeltag-client
	touch $@

$(NODE_INSTALLED): package-lock.json
	npm ci --silent --ignore-scripts
