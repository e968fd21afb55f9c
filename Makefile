VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)

.PHONY: build test lint bench clean

build:
	go build -ldflags "-X main.version=$(VERSION)" -o bin/ ./cmd/faultline

# More flags for go test: make test TESTFLAGS=-race
test:
	scripts/test $(TESTFLAGS)

lint:
	scripts/lint

# More flags for the benchmark: make bench BENCHFLAGS='-corpora dispatch'
bench:
	@scripts/install-tools ty codegraph || echo "A peer that is missing will not be measured." >&2
	@PATH="$(CURDIR)/.tools/ty/bin:$(CURDIR)/.tools/codegraph/bin:$$PATH" go run ./bench $(BENCHFLAGS)

clean:
	rm -rf bin dist .tools
