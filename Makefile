# Each target first installs what it needs. PRESET picks the build: release, debug, asan or tsan.

PRESET ?= release
BUILD := build/$(PRESET)
VENV := build/venv
PYTEST := SKEP_BINARY=$(abspath $(BUILD))/skep $(VENV)/bin/pytest -q

.PHONY: run build test test-engines lint format clean

# Takes the server's flags as ARGS, as in: make run ARGS="--db postgresql://localhost/hive"
run: build
	$(BUILD)/skep serve $(ARGS)

build:
	tools/install-packages build
	test -f $(BUILD)/build.ninja || cmake --preset $(PRESET)
	cmake --build $(BUILD) --parallel $$(nproc) --target skep

test: build $(VENV)/requirements.done
	cmake --build $(BUILD) --parallel $$(nproc) --target skep_unit_tests
	$(BUILD)/skep_unit_tests --gtest_brief=1
	$(PYTEST) tests/contract tests/e2e $(ARGS)

test-engines: build $(VENV)/requirements-engines.done
	tools/install-packages engines
	cmake --build $(BUILD) --parallel $$(nproc) --target skep_unit_tests
	$(PYTEST) tests/differential $(ARGS)
	$(PYTEST) tests/engines $(ARGS)

lint: build $(VENV)/requirements.done
	tools/install-packages lint
	tools/lint $(BUILD) $(VENV)

format: $(VENV)/requirements.done
	tools/install-packages lint
	git ls-files -z '*.cc' '*.h' '*.java' | xargs -0 clang-format-19 -i
	$(VENV)/bin/ruff format

$(VENV)/%.done: tests/%.txt tests/requirements.txt
	tools/install-packages test
	test -x $(VENV)/bin/pip || /usr/bin/python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --requirement $<
	touch $@

clean:
	rm -rf build
