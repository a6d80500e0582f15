# Each target installs what it lacks.
.PHONY: all demo test lint sanitize tools clean

all:
	@scripts/install-packages build
	@cmake --preset release -DPOROGRAPH_TESTS=OFF -DPOROGRAPH_PYTHON=OFF --log-level=WARNING
	@cmake --build --preset release

demo: all
	build/release/porograph run examples/demo/DEMO.DATA -o build/demo

tools:
	@scripts/install-packages build test
	@test -x build/venv/bin/pip || /usr/bin/python3 -m venv build/venv
	@build/venv/bin/pip install --quiet -r tests/requirements.txt
	@cmake --preset release -DPOROGRAPH_TESTS=ON -DPOROGRAPH_PYTHON=ON \
	  -DPython_EXECUTABLE="$(CURDIR)/build/venv/bin/python" --log-level=WARNING

test: tools
	cmake --build --preset release
	ctest --preset release --parallel $$(nproc)
	build/venv/bin/pytest

lint: tools
	@scripts/install-packages lint
	scripts/lint

sanitize:
	@scripts/install-packages build test
	cmake --preset sanitize --log-level=WARNING
	cmake --build --preset sanitize
	ctest --preset sanitize --parallel $$(nproc)

clean:
	rm -rf build
