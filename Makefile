# The tests compare with Praat, whose package has no build yet for a later Python than this.
PYTHON ?= $(or $(shell command -v python$$(cat .python-version 2>/dev/null || echo 3)),python3)
BIN := .venv/bin
DATA ?= $(wildcard ../shared/data)
# The widest kernels to build: native, baseline, avx2 or avx512. The narrower ones are built too.
SIMD ?= native

# pip would compile the bytecode on one core, and that of every package's own tests too.
INSTALL := $(BIN)/pip install --quiet --no-compile
BYTECODE := $(BIN)/python -m compileall -qq -j0 -x '/tests/' .venv/lib python || true

CPP_SOURCES := $(shell find cpp src bench tests -name '*.cpp' -o -name '*.hpp' -o -name '*.[ch]')
BUILD_INPUTS := $(filter-out bench/% tests/% cpp/tests/% cpp/examples/% cpp/fuzz/%,$(CPP_SOURCES)) $(wildcard cpp/src/*/fitted/*) src/_lapack.pyx pyproject.toml CMakeLists.txt cpp/CMakeLists.txt src/CMakeLists.txt

.PHONY: demo test test-cpp bench docs lint format packaging clean

demo: .venv/built
	$(BIN)/voxspan demo

test: .venv/built .venv/group-test
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses=auto --dist=worksteal

# The C++ library in every way that it is built. `.ci/cpp JOB` runs one of them.
test-cpp:
	.ci/cpp

# DATA is a folder of recordings, laid out as docs/performance.md says. Without one, synthetic speech is timed.
bench: .venv/built .venv/group-bench
	$(BIN)/python bench $(if $(DATA),--data "$(DATA)")

docs: .venv/built
	$(BIN)/python tools/make_api_reference.py

lint: .venv/built .venv/group-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	@$(BIN)/clang-format --dry-run --Werror $(CPP_SOURCES)

format: .venv/group-lint
	$(BIN)/ruff format
	@$(BIN)/clang-format -i $(CPP_SOURCES)

# Builds and installs the package as users do, on the oldest and the newest Python. Any compiler warning is an error.
packaging: .venv/group-packaging
	UV="$(CURDIR)/$(BIN)/uv" bash .ci/packaging

clean:
	rm -rf .venv build

# Dependency groups need pip 25.1.
.venv/pip:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	touch $@

.venv/group-%: .venv/pip pyproject.toml
	$(INSTALL) --group $*
	@$(BYTECODE)
	touch $@

# fasttrackpy declares itself for Python 3.13 at most, but runs on later ones.
.venv/group-bench: INSTALL += --ignore-requires-python

.venv/simd-%: .venv/pip
	rm -f .venv/simd-*
	touch $@

# The build tools live in .venv, not in a throwaway environment, so that a rebuild compiles only what changed.
.venv/built: .venv/group-build .venv/simd-$(SIMD) $(BUILD_INPUTS)
	@echo "Compiling the C++ core"
	PATH="$(CURDIR)/$(BIN):$$PATH" $(INSTALL) --no-build-isolation -Cbuild-dir=build/dev \
		-Ccmake.define.VOXSPAN_WIDEST_SIMD=$(SIMD) -e ".[plot,microphone,experiments]"
	@$(BYTECODE)
	touch $@
