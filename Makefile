# Each target sets up what it needs in .venv. Only Python 3.15+ and make are required.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
RUN := $(BIN)/puzzleproof

PUZZLES := $(foreach size,small medium large,instances/roomshade/$(size)/$(size)-01.toml)
SMALL := $(PUZZLES) instances/hanoi/hanoi-3.toml instances/paths/example.toml
CERTIFIED := $(SMALL) instances/hanoi/hanoi-8.toml
THEOREMS := instances/hanoi/hanoi-all.toml instances/paths/paths-all.toml
SCRIPTS := src/puzzleproof/editor/page/*.js src/puzzleproof/pencil/render/*.js

.PHONY: verify test test-browser lint mutants check encodings proofs docs bench experiments

verify: $(VENV)/.base
	$(RUN) verify instances

test: $(VENV)/.dev
	$(BIN)/pytest -n auto

# Needs chromium on the PATH.
test-browser: $(VENV)/.dev $(VENV)/.browser
	$(BIN)/pytest -m browser

# Needs Node.js 26, for the scripts that run in a browser.
lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npx --yes @biomejs/biome@2.6.13 lint --error-on-warnings $(SCRIPTS)

# Lists the mutants that survive; `.venv/bin/mutmut show NAME` prints one. See docs/trust.md.
mutants: $(VENV)/.dev $(VENV)/.mutants
	rm -rf build/mutants
	nice $(BIN)/mutmut run --max-children 1
	$(BIN)/mutmut results

check: $(VENV)/.base
	$(RUN) check proofs $(addprefix --against ,$(CERTIFIED))

encodings: $(VENV)/.base
	rm -f encodings/*.cnf encodings/*.smt2
	$(RUN) encode $(SMALL) --to dimacs --out encodings
	$(RUN) encode $(SMALL) --to smt2 --out encodings

proofs: $(VENV)/.base
	rm -f proofs/*.cert proofs/*.smt2
	$(RUN) verify $(CERTIFIED) --certify proofs
	$(RUN) encode $(SMALL) $(THEOREMS) --to smt2 --query --out proofs

docs: $(VENV)/.base
	$(BIN)/python docs/genres/build.py docs

# docs/performance.md explains PEER and the collections. ONLY names groups to run.
bench: $(VENV)/.dev $(VENV)/.bench $(VENV)/.browser
	$(BIN)/python -m compileall -q src
	$(BIN)/python -m benchmarks $(ONLY) --peer '$(PEER)' --published '$(PUBLISHED)' \
		--big-rooms '$(BIG_ROOMS)' --genres '$(GENRES)' --hard '$(HARD)'

experiments: $(VENV)/.plots
	sh benchmarks/study.sh $(RUN) build/study

$(VENV)/.base: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	$(BIN)/python -m compileall -q src
	touch $@

$(addprefix $(VENV)/.,dev browser bench mutants plots): $(VENV)/.%: $(VENV)/.base
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
