PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
MUTMUT = $(abspath $(BIN))/mutmut
JOBS ?= 1
LOWEST ?= .venv-lowest
CITED_MODELS = docs/variants.py examples/roulette.py examples/craps.py examples/baccarat.py
TESTING ?= -q --numprocesses auto --maxprocesses 8 --dist worksteal

.PHONY: audit test test-slow test-bounds test-lowest test-pythons fuzz lint wheel cite docs pictures notebooks bench mutants clean

audit: $(VENV)/.core
	$(BIN)/oddsverify audit

test: $(VENV)/.test
	$(BIN)/pytest $(TESTING) -m "not slow"

test-slow: $(VENV)/.test
	$(BIN)/pytest $(TESTING) -m slow

# The tests of the compiled kernels, with a check of every index. Code with these checks has cache files of its own.
test-bounds: $(VENV)/.test
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest $(TESTING) -m "not slow" tests/games/slots/test_kernel_*.py \
		tests/games/slots/test_tumbles.py tests/games/slots/test_groups.py
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -q tests/games/table_poker -k compiled_loops

# The same tests with the lowest version that pyproject.toml allows of each dependency.
test-lowest: $(LOWEST)/.ready
	$(LOWEST)/bin/pytest $(TESTING) -m "not slow"

test-pythons:
	.ci/test-pythons $(PYTHONS)

fuzz: $(VENV)/.test
	PROGRAMS=$(or $(PROGRAMS),5000) $(BIN)/pytest -q -s tests/counting/engines/guard/test_generated_programs.py \
		tests/counting/engines/exploring/test_formulas.py

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

wheel: $(VENV)/.lint
	rm -rf dist
	$(BIN)/python -m build --wheel

# Refresh the figures in the manual; CITE=--check only reports the stale ones.
cite: $(VENV)/.core
	$(BIN)/oddsverify cite $(CITE) $(addprefix --model ,$(CITED_MODELS)) README.md docs/*.md

# The manual as a site, in build/site. A broken link, or any other warning, fails the build.
docs: $(VENV)/.docs
	rm -rf docs/api build/site
	$(BIN)/sphinx-build --quiet --fail-on-warning --jobs auto docs build/site

pictures: $(VENV)/.test
	MPLBACKEND=agg $(BIN)/python docs/pictures/draw.py

notebooks: $(VENV)/.test
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/jupyter execute --inplace notebooks/*.ipynb

bench: $(VENV)/.bench
	$(BIN)/python benchmarks/run.py $(ONLY)

# Change the code in small ways, in a copy under build/, and list the changes that no test notices.
# ONLY=core or ONLY=recounts picks one of the settings in tests/mutants/, and MUTANTS='*ReelMode*' some of its changes.
mutants: $(VENV)/.mutants
	set -e; for part in $(or $(ONLY),core recounts); do \
		copy=build/mutants/$$part; \
		rm -rf $$copy; mkdir -p $$copy; \
		cp -R src tests conftest.py pyproject.toml $$copy; \
		cp tests/mutants/$$part.cfg $$copy/setup.cfg; \
		(cd $$copy; $(MUTMUT) run --max-children $(JOBS) $(foreach name,$(MUTANTS),'$(name)'); $(MUTMUT) results); \
	done

clean:
	rm -rf $(VENV) $(LOWEST) dist build docs/api

$(VENV)/.core: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -e .
	touch $@

$(VENV)/.test: $(VENV)/.core
	$(BIN)/pip install -q -e ".[test]"
	touch $@

$(LOWEST)/.ready: pyproject.toml .ci/floors.py
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/python .ci/floors.py > $(LOWEST)/floors.txt
	$(LOWEST)/bin/pip install -q -r $(LOWEST)/floors.txt -e ".[test]"
	touch $@

$(VENV)/.lint: $(VENV)/.test
	$(BIN)/pip install -q -e ".[lint]"
	touch $@

$(VENV)/.docs: $(VENV)/.core
	$(BIN)/pip install -q -e ".[docs]"
	touch $@

$(VENV)/.bench: $(VENV)/.test benchmarks/requirements.txt
	$(BIN)/pip install -q -r benchmarks/requirements.txt
	touch $@

$(VENV)/.mutants: $(VENV)/.test
	$(BIN)/pip install -q "mutmut==3.10.0"
	touch $@
