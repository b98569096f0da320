# Short names for the usual jobs. CMake does the building.
.PHONY: all demo test check lint format bench clean

# The size of the workloads that the tests run: small, or medium (several minutes).
WORKLOADS ?= small
LOGS ?= build/logs

sources = $(shell git ls-files --cached --others --exclude-standard $(1))
C_FILES = $(call sources,'*.c' '*.h' '*.cpp')
SCRIPTS = $(shell grep -l '^\#!/bin/bash' $(call sources,.ci scripts 'tests/*/make-*' 'bench/*'))

all:
	@scripts/check-cmake
	@scripts/install-packages build
	cmake --preset release --log-level=WARNING $(CMAKE_FLAGS)
	cmake --build build

demo: all
	build/evlog tests/cases/recorded/collatz.eventlog.zst
	build/evlog report tests/cases/recorded/collatz.eventlog.zst -o build/demo.html
	@echo "Open build/demo.html in a browser, or run: build/evlog demo"

test: check lint

# Every test, on the release build by GCC and on a build by clang with ASan and UBSan.
check: node_modules $(LOGS)/$(WORKLOADS)/.made
	@scripts/install-packages test
	@scripts/unpack-prometheus >/dev/null
	$(MAKE) all CMAKE_FLAGS=-DEVLOG_TESTS=ON
	cmake --preset sanitize --log-level=WARNING
	cmake --build build/sanitize
	for build in build build/sanitize; do \
	    ctest --test-dir $$build --parallel --output-on-failure && \
	    EVLOG_BUILD=$$build EVLOG_WORKLOADS=$(LOGS)/$(WORKLOADS) \
	        node --test --test-concurrency=2 --test-reporter=spec 'tests/cli/*.test.ts' || exit 1; \
	done

lint: node_modules
	@scripts/install-packages build test lint
	cmake --preset sanitize --log-level=WARNING
	@echo clang-format-22 and clang-tidy-22
	@clang-format-22 --dry-run --Werror $(C_FILES)
	@printf '%s\n' $(filter %.c,$(C_FILES)) | \
	    xargs -P $$(nproc) -n 4 clang-tidy-22 -p build/sanitize --quiet
	npx biome ci --error-on-warnings
	npx tsc
	npx tsc -p web
	shellcheck $(SCRIPTS)

format: node_modules
	@clang-format-22 -i $(C_FILES)
	npx biome check --write

# SUITES='read analyse' runs only those.
bench: $(LOGS)/small/.made $(LOGS)/medium/.made $(LOGS)/large/.made
	@scripts/install-packages test bench
	$(MAKE) all CMAKE_FLAGS=-DEVLOG_TESTS=ON
	node bench/run.ts $(LOGS) $(SUITES)

$(LOGS)/%/.made:
	@scripts/install-packages haskell
	tests/workloads/make-logs $(@D) $*
	touch $@

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@

clean:
	rm -rf build node_modules
