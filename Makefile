# Every target makes the environment that it needs, in .venv.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
# The versions that are known to work. `make test CONSTRAINTS=` takes the newest instead.
CONSTRAINTS ?= -c constraints.txt
INSTALL = $(BIN)/python -m pip install --quiet $(CONSTRAINTS)
# PyTorch is optional. Its own index has a build for the CPU; on Linux, PyPI's takes gigabytes.
TORCH ?= torch==2.13.0
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu

.PHONY: book lab serve pdf torch test lint test-released test-browser test-online test-torch diffs clean

book: $(VENV)/.installed
	$(BIN)/jupyter-book build . --warningiserror --keep-going

serve: book
	$(BIN)/python -m http.server 8000 --bind 127.0.0.1 --directory _build/html

pdf: book $(VENV)/.installed-pdf
	$(BIN)/python -m logreg_lib.book.pdf

lab: $(VENV)/.installed
	$(BIN)/jupyter-lab chapters/welcome.ipynb

test: $(VENV)/.installed
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --dist loadscope --no-loadscope-reorder

test-released: $(VENV)/.installed
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto tests/released

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-browser: book $(VENV)/.installed-dev
	$(BIN)/pytest tests/browser

test-online: $(VENV)/.installed-dev
	$(BIN)/pytest tests/package tests/live

# A PyTorch that is already there is left alone.
torch: $(VENV)/.installed
	$(BIN)/python -c "import torch" 2>/dev/null || \
		$(INSTALL) $(TORCH) $(addprefix --extra-index-url ,$(TORCH_INDEX))

test-torch: torch
	OMP_NUM_THREADS=1 $(BIN)/pytest $$(grep -l "Needs the optional package torch" chapters/*.ipynb)

# Have git compare and merge notebooks cell by cell, in this clone.
diffs: $(VENV)/.installed-dev
	git config diff.jupyternotebook.command "'$(abspath $(BIN))/git-nbdiffdriver' diff --ignore-details --color-words"
	git config merge.jupyternotebook.driver "'$(abspath $(BIN))/git-nbmergedriver' merge %O %A %B %L %P"

clean:
	rm -rf _build

$(VENV)/.installed: pyproject.toml requirements.txt constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "The course needs Python 3.11 or later, and $(PYTHON) is %d.%d. Name a newer one, as in: make PYTHON=python3.12" % sys.version_info[:2])'
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) -r requirements.txt
	touch $@

$(VENV)/.installed-%: $(VENV)/.installed
	$(INSTALL) -e ".[$*]"
	touch $@
