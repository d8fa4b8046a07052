# The Pythons to try, in order. `make PYTHON=/path/to/python` names another.
PYTHON ?= python3 python3.13 python3.12 python3.11
BIN := .venv/bin
# The release that the tests pass with. It is installed only when .venv has no PyTorch of your own choosing.
TORCH := torch==2.13.0
CATALOGUE := textcls_ui/locale/zh/LC_MESSAGES/messages.po

# The bounds are those of pyproject.toml: gensim has no wheel for Python 3.14.
PYTHON_FITS := import sys; sys.exit(not (3, 11) <= sys.version_info[:2] < (3, 14))
SYSTEM_FITS := import platform, sys; version, _, machine = platform.mac_ver(); \
	sys.exit(bool(version) and (machine != "arm64" or int(version.split(".")[0]) < 14))

.PHONY: run test test-long lint docs translations checkpoints venv

run: .venv/installed
	$(BIN)/streamlit run app.py

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist loadgroup --no-loadscope-reorder

test-long: .venv/installed-dev
	TEXTCLS_TESTS_LONG=1 $(BIN)/pytest -n 2 --dist loadgroup --no-loadscope-reorder

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

# It fails on a broken link.
docs: .venv/installed-dev
	$(BIN)/mkdocs build

# Adds new messages to the Chinese catalogue and drops unused ones. The app reads the .po itself, so nothing is compiled.
translations: .venv/installed
	mkdir -p build
	$(BIN)/pybabel -q extract --no-default-keywords -k t -k m -k Message --add-location file --sort-by-file \
		-o build/messages.pot app.py pages textcls_ui textcls_core
	$(BIN)/pybabel update --locale zh --width 120 --no-fuzzy-matching --ignore-obsolete --ignore-pot-creation-date \
		-i build/messages.pot -o $(CATALOGUE)

checkpoints: .venv/installed
	$(BIN)/python -m tools.recipes

# An empty .venv on the first Python that fits. A .venv whose Python fits is kept as it is.
venv:
	@$(BIN)/python -c '$(PYTHON_FITS)' 2>/dev/null && exit; \
	problem="TextCls Lab needs Python 3.11, 3.12 or 3.13. Install one from python.org, and run make again."; \
	for python in $(PYTHON); do \
		$$python -c '$(PYTHON_FITS)' 2>/dev/null || continue; \
		$$python -c '$(SYSTEM_FITS)' && exec $$python -m venv --clear .venv; \
		problem="On a Mac, PyTorch needs Apple silicon, an arm64 build of Python, and macOS 14 or later."; \
	done; \
	echo "$$problem" >&2; exit 1

.venv/installed: requirements.txt pyproject.toml
	@$(MAKE) --no-print-directory venv
	$(BIN)/pip show -qq torch || $(BIN)/pip install $(TORCH)
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/pip install -r requirements-dev.txt
	touch $@
