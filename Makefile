VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)

.PHONY: dist build vsix test fuzz lint bench bench-large traced clean

build:
	go build -ldflags "-X main.version=$(VERSION)" -o bin/ ./cmd/faultline

# A build that is not of a tag vX.Y.Z takes the version in vscode-client/package.json.
VSIX_VERSION = $(shell echo '$(VERSION)' | sed -nE 's/^v?([0-9]+\.[0-9]+\.[0-9]+)$$/--version \1/p')

# To write it elsewhere than in dist: make vsix VSIX=FILE
vsix: build vscode-client/node_modules/.package-lock.json
	node vscode-client/scripts/package.mjs --server bin/faultline$(shell go env GOEXE) $(VSIX_VERSION) $(if $(VSIX),--out "$(VSIX)")

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --loglevel error

# More flags for go test: make test TESTFLAGS=-race
test:
	scripts/test $(TESTFLAGS)

# The time is for each target: make fuzz FUZZTIME=5m
FUZZTIME ?= 30s
fuzz:
	scripts/fuzz $(FUZZTIME)

lint:
	scripts/lint

# More flags for the benchmark: make bench BENCHFLAGS='-corpora dispatch'
bench:
	@scripts/install-tools ty codegraph || echo "A peer that is missing will not be measured." >&2
	@PATH="$(CURDIR)/.tools/ty/bin:$(CURDIR)/.tools/codegraph/bin:$$PATH" go run ./bench $(BENCHFLAGS)

bench-large:
	@$(MAKE) --no-print-directory bench BENCHFLAGS='-corpora large -rounds 60 -peers codegraph -chart docs/images/scale.svg $(BENCHFLAGS)'

# make traced MICROBLOG=CHECKOUT, with TRACEDFLAGS=-v for each difference
traced:
	@scripts/install-tools python microblog
	@CHECKPOINT_DISABLE=1 npm run --silent --prefix examples/blog setup >&2
	@go run ./bench/traced $(TRACEDFLAGS) "$(or $(MICROBLOG),$(error MICROBLOG must name a checkout of miguelgrinberg/microblog))"

clean:
	rm -rf bin dist .tools vscode-client/node_modules editors/agents/node_modules internal/export/ladybug/node_modules

# Other machines need zig: make dist PLATFORMS=all, or PLATFORMS=linux/arm64,darwin/arm64
dist: vscode-client/node_modules/.package-lock.json
	$(if $(PLATFORMS),scripts/install-tools zig)
	PATH="$(CURDIR)/.tools/zig/bin:$$PATH" go run ./scripts/dist -version $(VERSION) $(if $(PLATFORMS),-platforms $(PLATFORMS))
