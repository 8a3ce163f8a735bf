# `make demo` and `make test` each set up whatever is missing, on Debian or Ubuntu.
# PyBullet has wheels for Python 3.11. On a later Python it is compiled, which takes some minutes.
PYTHON ?= $$(python3.11 -c "" 2>/dev/null && echo python3.11 || echo python3)
BIN := .venv/bin
PACKAGES := build-essential python3-dev python3-venv libgl1 libegl1 libusb-1.0-0 libgomp1 libx11-6 portaudio19-dev wordnet-base
TEST_PACKAGES := $(if $(shell command -v chromium chromium-browser google-chrome),,chromium) espeak-ng pulseaudio pulseaudio-utils libasound2-plugins
TEST_PACKAGES += python3-rosmaster python3-rospy python3-actionlib python3-nav-msgs python3-sensor-msgs python3-trajectory-msgs

.PHONY: demo test install benchmarks pins packages

demo: install
	$(BIN)/heedful demo

test: PACKAGES += $(TEST_PACKAGES)
test: install .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n 2 --dist worksteal -m "not realtime"
	$(BIN)/pytest -m realtime

benchmarks: PACKAGES += $(TEST_PACKAGES)
benchmarks: install .venv/dev
	$(BIN)/python -m benchmarks

install: .venv/installed

packages:
	@sh scripts/install-packages.sh $(PACKAGES)

$(BIN)/uv: | packages
	$(PYTHON) -m venv .venv
	$(BIN)/pip install uv

.venv/installed: pyproject.toml constraints.txt | packages $(BIN)/uv
	$(BIN)/uv pip install --python .venv --compile-bytecode --constraint constraints.txt --editable '.[microphone]'
	touch $@

.venv/dev: .venv/installed
	$(BIN)/uv pip install --python .venv --compile-bytecode --constraint constraints.txt --editable '.[microphone,realsense,dev]'
	touch $@

# Writes the newest versions that pyproject.toml allows. Run `make test` before committing them.
pins: $(BIN)/uv
	$(BIN)/uv pip compile --all-extras --upgrade --no-header --no-annotate --quiet pyproject.toml -o constraints.txt
