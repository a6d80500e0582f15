# Each target installs what it lacks.
.PHONY: all demo test lint benchmark sanitize tools clean

all:
	@scripts/install-packages build
	@cmake --preset release -DPOROGRAPH_TESTS=OFF -DPOROGRAPH_PYTHON=OFF --log-level=WARNING
	@cmake --build --preset release

demo: all
	build/release/porograph run examples/demo/DEMO.DATA -o build/demo

PYTHON := $(CURDIR)/build/venv/bin/python
WITH_PYTHON := -DPOROGRAPH_TESTS=ON -DPOROGRAPH_PYTHON=ON -DPython_EXECUTABLE="$(PYTHON)" --log-level=WARNING

tools:
	@scripts/install-packages build test
	@test -x build/venv/bin/pip || /usr/bin/python3 -m venv build/venv
	@build/venv/bin/pip install --quiet -r tests/requirements.txt

test: tools
	@cmake --preset release $(WITH_PYTHON)
	cmake --build --preset release
	ctest --preset release --parallel $$(nproc)
	build/venv/bin/pytest

lint: tools
	@scripts/install-packages lint peers
	@cmake --preset release -B build/lint $(WITH_PYTHON) -DPOROGRAPH_BENCHMARKS=ON
	BUILD=build/lint scripts/lint

benchmark: tools
	@scripts/install-packages peers benchmark
	@cmake --preset release $(WITH_PYTHON) -DPOROGRAPH_BENCHMARKS=ON
	@cmake --build --preset release
	"$(PYTHON)" benchmarks/run.py $(DATA) $(PARTS)

sanitize:
	@scripts/install-packages build test
	cmake --preset sanitize --log-level=WARNING
	cmake --build --preset sanitize
	ctest --preset sanitize --parallel $$(nproc)

clean:
	rm -rf build
