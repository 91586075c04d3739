# Each target sets up what it needs in .venv. It takes Python 3.11 or later, make and a C compiler.

PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet
LAYOUT = src/mazeway/model/layout.py src/mazeway/model/rows.pxd
KERNELS = $(wildcard $(addprefix src/mazeway/kernels/*/*.,py pxd h)) $(LAYOUT)
TESTING = $(VENV)/extras.done $(VENV)/test.done
KERNEL_TESTS = tests/search tests/generators tests/tiled/test_solving.py tests/test_cases.py tests/test_maze.py

.PHONY: demo test lint sanitize site benchmarks clean

demo: $(VENV)/kernels.done
	$(BIN)/mazeway solve examples/maze.txt

test: $(VENV)/kernels.done $(TESTING)
	$(BIN)/pytest --numprocesses auto $(TESTS)

lint: $(TESTING) $(VENV)/lint.done
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	PATH="$(BIN):$$PATH" cython-lint $(filter %.pxd,$(KERNELS))
	$(BIN)/python typings/generate.py
	$(BIN)/mypy

# The kernel tests (or TESTS=tests for all) on checked kernels. It needs GCC on Linux.
# Chromium does not start under the address sanitizer, so its tests are left out.
sanitize: $(TESTING)
	MAZEWAY_CHECKED=1 $(BIN)/python setup.py --quiet build --build-base build/checked \
		--build-lib build/checked/lib
	PYTHONPATH=$(CURDIR)/build/checked/lib PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0 \
		LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)" \
		$(BIN)/pytest --numprocesses auto --capture sys --ignore tests/playground/test_page.py \
		$(or $(TESTS),$(KERNEL_TESTS))

site: $(VENV)/kernels.done $(VENV)/site.done
	$(BIN)/mkdocs build

# Installs the peers. docs/benchmarks.md says what to run then.
benchmarks: $(VENV)/kernels.done $(TESTING) $(VENV)/peers.done

clean:
	rm -rf $(VENV) build dist src/*.egg-info src/mazeway/kernels/*/*.so src/mazeway/model/*.so

$(VENV)/installed.done: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) "pip>=25.1"
	$(INSTALL) --group build
	$(INSTALL) --no-build-isolation --editable .
	touch $@ $(VENV)/kernels.done

$(VENV)/kernels.done: $(KERNELS) setup.py | $(VENV)/installed.done
	$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

# mazeway itself is installed by now, so naming it only adds the extras.
$(VENV)/extras.done: $(VENV)/installed.done
	$(INSTALL) "mazeway[all]"
	touch $@

$(VENV)/%.done: $(VENV)/installed.done
	$(INSTALL) --group $*
	touch $@
