# Each target sets up what it needs in .venv. It takes Python 3.11 or later, make and a C compiler.

PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet
LAYOUT = $(addprefix src/mazeway/model/grid/,layout.py layout.pxd rows.pxd shortcut.py) \
	src/mazeway/model/bodies/distance.py
KERNELS = $(wildcard $(addprefix src/mazeway/kernels/*/*.,py pxd h)) $(LAYOUT)
TESTING = $(VENV)/extras.done $(VENV)/test.done
KERNEL_TESTS = tests/search tests/generators tests/terrain tests/angles \
	tests/tiled/test_solving.py tests/tiled/test_grids.py \
	tests/test_cases.py tests/test_clearance.py tests/test_many.py tests/test_maze.py
STORED_TESTS = tests/formats/test_stored.py
PYTEST = -m pytest --numprocesses auto --dist worksteal
# The tests already run on every core, so more threads for NumPy's products only get in the way.
test: export OPENBLAS_NUM_THREADS = 1
SLOW_PYTEST = $(PYTEST) --timeout 1800 --override-ini faulthandler_timeout=1830

# These targets each build the package in build/TARGET/lib. All but `sanitize` share one copy of the C.
BUILD = $(BIN)/python setup.py --quiet build --build-base build/$@ --build-lib build/$@/lib
ON_BUILD = PYTHONPATH=$(CURDIR)/build/$@/lib
# MSVC has neither variable-length arrays nor arithmetic on void pointers.
PORTABLE = -DNDEBUG -Werror=vla -Werror=pointer-arith -Wall
ZIG = $(BIN)/python -m ziglang cc -target
ZIG_BUILD = CC="$(ZIG) $1" LDSHARED="$(ZIG) $1 -shared $2" CFLAGS="$(PORTABLE)" $(BUILD)
CROSS = win-64 osx-64 osx-arm64
WINDOWS = x86_64-windows-gnu -DMS_WIN64 -Ibuild/win-64/python/include
X86 = build/x86-64/root/usr

.PHONY: demo test lint sanitize free-threaded clang x86-64 cross $(CROSS) firefox web web-test manual site wheels install-test benchmarks weights clean

demo: $(VENV)/kernels.done
	$(BIN)/mazeway solve examples/maze.txt

test: $(VENV)/kernels.done $(TESTING)
	$(BIN)/python $(PYTEST) $(TESTS)

lint: $(TESTING) $(VENV)/lint.done
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	PATH="$(BIN):$$PATH" cython-lint $(filter %.pxd,$(KERNELS))
	$(BIN)/python typings/generate.py
	$(BIN)/mypy

# The kernel tests (or TESTS=tests for all) on checked kernels. It needs GCC on Linux.
# Chromium does not start under the address sanitizer, so its tests are left out.
sanitize: $(TESTING)
	MAZEWAY_CHECKED=1 $(BUILD)
	$(ON_BUILD) PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0 \
		LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)" \
		$(BIN)/python $(SLOW_PYTEST) --capture sys --ignore tests/playground \
		$(or $(TESTS),$(KERNEL_TESTS))

# The kernels' tests with no GIL.
free-threaded: PYTHON = python3.14t
free-threaded: VENV = .venv-free-threaded
free-threaded:
	PYTHON_GIL=0 $(MAKE) test PYTHON=$(PYTHON) VENV=$(VENV) TESTS="$(or $(TESTS),$(KERNEL_TESTS))"

clang: $(TESTING)
	CC=clang LDSHARED="clang -shared" CFLAGS="$(PORTABLE)" $(BUILD)
	$(ON_BUILD) $(BIN)/python $(PYTEST) $(or $(TESTS),$(KERNEL_TESTS))

# Runs tests on an emulated x86-64, which is about twenty times slower. It needs Debian.
x86-64: $(VENV)/zig.done build/x86-64/packages.done
	$(call ZIG_BUILD,x86_64-linux-gnu -I$$(echo $(X86)/include/python3.*) -idirafter $(X86)/include)
	$(ON_BUILD) HYPOTHESIS_PROFILE=$${HYPOTHESIS_PROFILE:-brief} \
		$(X86)/bin/python $(SLOW_PYTEST) $(or $(TESTS),$(KERNEL_TESTS) $(STORED_TESTS))

# Compiles and links for Windows and macOS, against their own Pythons. It needs micromamba.
# Then it looks for 64-bit values that Cython has put in a `long`, which on Windows has 32 bits.
cross: $(CROSS)
	! find build/cython -name '*.c' -exec $(ZIG) $(WINDOWS) -Isrc/mazeway/kernels/support \
		-Werror=shorten-64-to-32 -ferror-limit=0 -O0 -c -o build/win-64/scratch.obj {} \; 2>&1 \
		| grep -E "to '(unsigned )?long'"

win-64: TARGET = $(WINDOWS)
win-64: LINK = build/$@/python/libs/python3.lib
osx-64: TARGET = x86_64-macos -Ibuild/$@/python/include/python3.11
osx-arm64: TARGET = aarch64-macos -Ibuild/$@/python/include/python3.11
osx-64 osx-arm64: LINK = -undefined dynamic_lookup

$(CROSS): %: $(VENV)/zig.done build/%/python
	$(call ZIG_BUILD,$(TARGET),$(LINK))

# The page's drawing and keeping tests, in the Firefox on PATH. Playwright 1.66 cannot drive its ESR.
firefox: $(VENV)/kernels.done $(TESTING)
	$(INSTALL) --upgrade --target build/$@ "playwright==1.62.*"
	PYTHONPATH=build/$@ MAZEWAY_BROWSER=firefox MAZEWAY_REQUIRE_BROWSER=1 \
		$(BIN)/python -m pytest tests/playground/test_drawing.py tests/playground/test_keeping.py

# The playground as static files, in build/web/site. It needs npm and micromamba.
web: $(VENV)/kernels.done $(VENV)/zig.done
	mkdir -p build/web
	$(BIN)/python -m web.build build/web

web-test: web $(TESTING)
	MAZEWAY_SITE=build/web/site MAZEWAY_REQUIRE_BROWSER=1 $(BIN)/python $(PYTEST) \
		$(or $(TESTS),$(addprefix tests/playground/test_,static.py drawing.py grids.py))

# The manual, in build/site. `make site` adds the playground to it.
manual: $(VENV)/kernels.done $(VENV)/site.done
	$(BIN)/python docs/make_site.py

site: manual web
	cp -r build/web/site build/site/play

# The wheels that this machine can build, and the source archive, in dist.
wheels: web $(VENV)/wheels.done
	$(BIN)/python -m build
	cp build/web/site/mazeway-*.whl dist
	test "$$(uname)" != Linux || { PATH="$(BIN):$$PATH" auditwheel repair -w dist dist/*-linux_*.whl && rm dist/*-linux_*.whl; }

# Installs with no compiler on PATH and with no extras, and freezes a game with PyInstaller.
install-test: $(TESTING)
	MAZEWAY_INSTALL_TESTS=1 $(BIN)/python -m pytest tests/test_installing.py

# Installs the peers. docs/benchmarks.md says what to run then.
benchmarks: $(VENV)/kernels.done $(TESTING) $(VENV)/peers.done

# Trains the network that reads pictures: see training/README.md.
STEPS ?= 26500
weights: $(VENV)/training.done
	$(BIN)/python -m training.train build/weights --steps $(STEPS) $(TRAIN)
	cp build/weights/weights.npz src/mazeway/recognize/picture/weights.npz

clean:
	rm -rf $(VENV) .venv-free-threaded build dist src/*.egg-info src/mazeway/kernels/*/*.so src/mazeway/model/*/*.so

build/%/python:
	micromamba create --quiet --yes --no-deps --channel conda-forge --platform $* \
		--prefix $(CURDIR)/$@ python=3.11

$(X86)/bin/python: .ci/x86-64.sh
	$< build/x86-64

build/x86-64/packages.done: pyproject.toml $(X86)/bin/python | $(VENV)/installed.done
	rm -rf $(X86)/lib/python3/dist-packages
	$(INSTALL) --target $(X86)/lib/python3/dist-packages --only-binary :all: --no-compile \
		--python-version $$($(X86)/bin/python -c "import platform; print(platform.python_version())") \
		$(foreach tag,2014 _2_24 _2_27 _2_28,--platform manylinux$(tag)_x86_64) \
		--group test click numpy pillow pyyaml rich tifffile zarr "dask[array,distributed]" rioxarray h5netcdf h5py contourpy
	touch $@

$(VENV)/installed.done: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) "pip>=25.1"
	$(INSTALL) --group build
	$(INSTALL) --no-build-isolation --editable .
	touch $@ $(VENV)/kernels.done

# make judged this before the install, which may have just built the kernels: so look again.
$(VENV)/kernels.done: $(KERNELS) setup.py | $(VENV)/installed.done
	@test -z "$$(find $^ -newer $@ 2>&1)" || $(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

# mazeway itself is installed by now, so naming it only adds the extras.
$(VENV)/extras.done: $(VENV)/installed.done
	$(INSTALL) "mazeway[all,heic]"
	touch $@

$(VENV)/%.done: $(VENV)/installed.done
	$(INSTALL) --group $*
	touch $@
