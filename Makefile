# Any Python with venv. It only installs uv, which then provides the version in .python-version.
PYTHON ?= python3
UV := $(or $(shell command -v uv),.tools/bin/uv)
BIN := .venv/bin
INSTALL := "$(UV)" pip install --quiet --compile-bytecode --python $(BIN)/python \
	--constraint constraints.txt --editable

.PHONY: install demo test cluster-test lint docs bench constraints

install: .venv/installed

demo: install
	$(BIN)/plainly mine --demo --home demo-home

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder

# Requires PostgreSQL and Redis. With PLAINLY_REFERENCE_DATA, it also backfills the replay.
cluster-test: .venv/installed-dev .venv/installed-cluster
	$(BIN)/pytest tests/operations/cluster_check.py $(if $(ONLY),-k $(ONLY))

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/pyright

docs: install
	$(BIN)/python -m plainly.tables.catalog > docs/tables.md

bench: .venv/installed-dev .venv/installed-bench
	$(BIN)/python -m benchmarks $(ONLY)

# Upgrades every pin to the newest release that all extras allow.
constraints: .venv/created
	"$(UV)" pip compile --quiet --upgrade --all-extras --no-annotate --python $(BIN)/python \
		--custom-compile-command "make constraints" --output-file constraints.txt pyproject.toml

# Runs outside the checkout, where pyenv would apply .python-version to $(PYTHON) itself.
.tools/bin/uv:
	cd / && $(PYTHON) -m venv "$(CURDIR)/.tools"
	.tools/bin/python -m pip install --quiet uv

.venv/created: .python-version | $(filter .tools/%,$(UV))
	"$(UV)" venv --quiet --clear .venv
	@touch $@

.venv/installed: pyproject.toml constraints.txt .venv/created
	$(INSTALL) .
	@touch $@

.venv/installed-%: pyproject.toml constraints.txt .venv/created
	$(INSTALL) '.[$*]'
	@touch $@ .venv/installed
