# Short names for the usual jobs. CMake does the building.
.PHONY: all demo install uninstall package test check lint configure-sanitize check-install format bench clean

# The size of the workloads that the tests run: small, or medium (several minutes).
WORKLOADS ?= small
LOGS ?= build/logs
PREFIX ?= /usr/local

sources = $(shell git ls-files --cached --others --exclude-standard $(1))
C_FILES = $(call sources,'*.c' '*.h' '*.cpp')
SCRIPTS = $(shell grep -l '^\#!/bin/bash' /dev/null $(call sources,run .ci scripts 'tests/*/make-*' 'bench/*'))

all:
	@scripts/check-cmake
	@scripts/install-packages build
	cmake --preset release --log-level=WARNING $(CMAKE_FLAGS)
	cmake --build build

demo: all
	build/evlog tests/cases/recorded/collatz.eventlog.zst
	build/evlog report tests/cases/recorded/collatz.eventlog.zst -o build/demo.html
	@echo "Open build/demo.html in a browser, or run: build/evlog demo"

# It builds nothing, and renames CMake's list of files, which the tests and CPack would write again.
# So `sudo make install` leaves nothing of root's in the way.
install:
	@test -x build/evlog || { echo "Run make first." >&2; exit 1; }
	cmake --install build --prefix $(PREFIX) --strip
	@mv -f build/install_manifest.txt build/installed-files.txt
	@if [ -z "$(DESTDIR)" ] && [ $$(id -u) = 0 ]; then ldconfig; fi

uninstall:
	xargs --arg-file=build/installed-files.txt --delimiter='\n' -I FILE rm -f $(DESTDIR)FILE

package: all
	@scripts/install-packages package
	cpack --config build/CPackConfig.cmake

# The linters run beside the tests, in the time that those leave a core idle. With `make -j`,
# ninja, ctest and GCC would all have to share its two job slots.
test:
	@scripts/install-packages build haskell test lint
	$(MAKE) configure-sanitize
	echo check lint | xargs -P 2 -n 1 $(MAKE) --old-file=configure-sanitize

# Every test, on the release build by GCC and on a build by clang with ASan and UBSan.
check: configure-sanitize $(LOGS)/$(WORKLOADS)/.made
	@scripts/unpack-prometheus >/dev/null
	$(MAKE) all CMAKE_FLAGS=-DEVLOG_TESTS=ON
	node --test --test-concurrency=2 --test-reporter=spec 'tests/install/*.test.ts'
	cmake --build build/sanitize
	for build in build build/sanitize; do \
	    ctest --test-dir $$build --parallel --output-on-failure && \
	    EVLOG_BUILD=$$build EVLOG_WORKLOADS=$(LOGS)/$(WORKLOADS) \
	        node --test --test-concurrency=2 --test-reporter=spec 'tests/cli/*.test.ts' || exit 1; \
	done

lint: configure-sanitize
	@scripts/install-packages lint
	@echo clang-format-22 and clang-tidy-22
	@clang-format-22 --dry-run --Werror $(C_FILES)
	@printf '%s\n' $(filter %.c,$(C_FILES)) | \
	    nice -n 19 xargs -P $$(nproc) -n 4 clang-tidy-22 -p build/sanitize --quiet
	npx biome ci --error-on-warnings
	npx tsc
	npx tsc -p web
	shellcheck $(SCRIPTS) completions/evlog.bash

configure-sanitize: node_modules
	@scripts/check-cmake
	@scripts/install-packages build test
	cmake --preset sanitize --log-level=WARNING

# The slow checks of installing, which need root: a bare Debian, the packages, and arm64.
# BARE_TARGETS=all leaves out `make test` in the bare root, which is most of the time.
check-install: all
	@scripts/install-packages test
	scripts/check-packages $(BARE_TARGETS)
	scripts/check-arm64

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
