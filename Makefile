# hack/setup puts uv here if the machine has none.
export PATH := $(CURDIR)/.venv/bin:$(PATH):$(CURDIR)/build/uv/bin

.PHONY: setup demo trial lint test test-quick test-local test-cluster bench sweep

setup:
	hack/setup

demo: setup
	mkdir -p build
	.venv/bin/python examples/handbook.py 30 > build/handbook.html
	.venv/bin/pagebinder convert build/handbook.html -o build/handbook.pdf --toc --page-numbers \
		--set 'header.left={title}' --set 'header.right={chapter}' --set header.skipFirstPage=true

trial: setup
	hack/trial

test: lint test-local test-cluster

lint: setup
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports

test-quick: setup
	.venv/bin/pytest --quiet tests/contract tests/css tests/exchange tests/operator \
		tests/merge/test_chain.py tests/plan/test_boundaries.py --ignore tests/css/test_matching.py

test-local: export PYTHONPATH := $(CURDIR)/tests/support/coverage_plugin
test-local: setup
	rm -rf build/coverage
	.venv/bin/coverage run -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal --ignore tests/cluster
	.venv/bin/coverage combine --quiet
	.venv/bin/coverage report

test-cluster: setup
	.venv/bin/pytest tests/cluster

bench: setup
	.venv/bin/python -m benchmarks.speed $(if $(SEED),--seeds $(SEED)) -- $(ROWS)

sweep: setup
	.venv/bin/python -m benchmarks.sweep $(if $(SEED),--seed $(SEED)) $(if $(filter 1,$(CUTS)),--cuts) $(OPTIONS)
