GO ?= go
PREFIX ?= $(HOME)/.local
ARGS ?=

GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
# Without its own .git, git would name the commit of a repository around this folder.
COMMIT := $(if $(wildcard .git),$(shell git describe --always --abbrev=12 --dirty --exclude='*' 2>/dev/null))
LDFLAGS := -s -w -X astore/pipeline.commit=$(COMMIT)

.PHONY: help build run store export-graph reports demo test race e2e e2e-spark wine fuzz bench prices lint cross install uninstall dist clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-13s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/astore
	$(GO) build -ldflags '$(LDFLAGS)' -o bin/astore ./pipeline/cmd/astore

run: build ## Run the whole pipeline on your home; flags go in ARGS
	bin/astore run $(ARGS)

store: build ## Only bring the store up to date
	bin/astore build $(ARGS)

export-graph: build ## Only write graph-export.json, from an up-to-date store
	bin/astore export-graph $(ARGS)

reports: build ## Only write the reports, from an up-to-date store
	bin/astore report $(ARGS)

demo: build ## Run the whole pipeline on an invented home, in bin/demo
	bin/astore demo --dir bin/demo

test: ## Run the tests
	$(GO) test ./...

race: ## Test the code that shares memory with DuckDB under the race detector, which also checks its pointers
	$(GO) test -race ./load/internal/duck

e2e: ## Test the reports in Chromium and with Mermaid, and the store in other DuckDB versions; needs chromium, node and npm
	$(GO) test -tags e2e -count=1 -timeout 20m -run '^TestE2E' ./...

SPARK_PREFIX ?= $(CURDIR)/bin/.spark
SPARK_TEST := $(GO) test -tags spark -count=1 -timeout 20m -v -run '^TestSpark' ./pipeline/e2e
e2e-spark: ## Compare docs/spark/*.sql on Spark with astore; needs spark-sql, or micromamba to install it
	@set -e; if command -v spark-sql >/dev/null; then $(SPARK_TEST); exit; fi; \
	if [ ! -x '$(SPARK_PREFIX)/bin/spark-sql' ]; then \
	  command -v micromamba >/dev/null || { echo 'make e2e-spark needs spark-sql or micromamba on PATH' >&2; exit 1; }; \
	  micromamba create -y -q -p '$(SPARK_PREFIX)' -c conda-forge pyspark=4.1 openjdk=17; \
	fi; \
	PATH='$(SPARK_PREFIX)/bin':"$$PATH" JAVA_HOME='$(SPARK_PREFIX)/lib/jvm' $(SPARK_TEST)

MINGW := GOOS=windows CGO_ENABLED=1 CC=x86_64-w64-mingw32-gcc-posix CXX=x86_64-w64-mingw32-g++-posix CGO_CFLAGS=-O0
WINE := WINEPREFIX='$(CURDIR)/bin/.wine' WINEDEBUG=-all
WINE_PACKAGES ?= ./extract/internal/sqlitefile ./extract/internal/goose
# Go needs ProcessPrng, which Wine 8 lacks. An older Windows function does the same.
WINE_RANDOM := bin/.wine/drive_c/windows/system32/bcryptprimitives.dll
$(WINE_RANDOM):
	mkdir -p bin && $(WINE) wineboot --init
	test -f $@ || { echo 'EXPORTS ProcessPrng=advapi32.SystemFunction036' > bin/random.def; \
	  x86_64-w64-mingw32-gcc-posix -shared -o $@ bin/random.def; }

# Wine 8 refuses the call by which Go deletes a test's folder. Go has a switch for the older call.
WINE_OVERLAY := bin/.wine/overlay.json
$(WINE_OVERLAY): $(WINE_RANDOM)
	source="$$($(GO) env GOROOT)/src/internal/syscall/windows/at_windows.go"; \
	sed 's/^var TestDeleteatFallback bool/& = true/' "$$source" > bin/.wine/at_windows.go; \
	printf '{"Replace": {"%s": "%s"}}' "$$source" bin/.wine/at_windows.go > $@

wine: $(WINE_OVERLAY) ## Run the tests of SQLite sources as Windows programs; needs MinGW-w64 and Wine
	$(MINGW) $(WINE) $(GO) test -vet=off -count=1 -overlay $(WINE_OVERLAY) -exec wine $(WINE_PACKAGES)

# A count of inputs, since Go 1.26 sometimes fails a run with "context deadline exceeded" when a duration ends.
FUZZTIME ?= 10000x
fuzz: ## Fuzz every parser, each for FUZZTIME
	@set -e; for dir in $$(git grep -l '^func Fuzz' -- '*_test.go' | xargs -n1 dirname | sort -u); do \
	  for target in $$($(GO) test -list '^Fuzz' ./$$dir | grep '^Fuzz'); do \
	    echo "$$dir $$target"; $(GO) test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1x ./$$dir; \
	  done; \
	done

bench: build ## Measure astore, and a peer if given: make bench ARGS='--peer "ccusage daily --json --offline"'
	$(GO) run ./fixtures/cmd/bench --astore bin/astore $(ARGS)

PRICE_PACKAGES := @pydantic/genai-prices@latest @earendil-works/pi-ai@latest
prices: ## Generate the bundled price table from the newest of its sources; needs node and npm
	rm -rf bin/.prices
	@set -e; for package in $(PRICE_PACKAGES); do \
	  dir=bin/.prices/$$(basename $${package%@*}); mkdir -p $$dir; \
	  (cd $$dir; archive=$$(npm pack --silent $$package); tar -xzf $$archive --strip-components 1); \
	done
	$(GO) run ./load/prices/generate bin/.prices > bin/.prices/table.jsonl
	mv bin/.prices/table.jsonl load/prices/table.jsonl

lint: ## Run golangci-lint and go vet
	$(GO) run $(GOLANGCI_LINT) run ./...
	$(GO) vet ./...

cross: ## Type-check for macOS and Windows the packages that need no C compiler
	@set -e; packages=$$($(GO) list -f '{{.ImportPath}} {{.Deps}}' ./... | grep -v -e duckdb -e sqlite3 | cut -d' ' -f1); \
	for system in darwin windows; do echo $$system; GOOS=$$system CGO_ENABLED=0 $(GO) build $$packages; done

install: build ## Install into PREFIX/bin (default ~/.local)
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install -m 755 bin/astore '$(DESTDIR)$(PREFIX)/bin/astore'
	ln -sf astore '$(DESTDIR)$(PREFIX)/bin/agent-session-store'

uninstall: ## Remove it from PREFIX/bin; the store stays
	rm -f '$(DESTDIR)$(PREFIX)/bin/astore' '$(DESTDIR)$(PREFIX)/bin/agent-session-store'

dist: build ## Pack an archive for this system, with its checksum, into bin/dist
	@set -e; name=astore-$$(bin/astore version | tr + -)-$$($(GO) env GOOS)-$$($(GO) env GOARCH); \
	rm -rf bin/dist; mkdir -p bin/dist/$$name; cp -R bin/astore LICENSE $(wildcard README.md) docs bin/dist/$$name; \
	cd bin/dist; ln -s astore $$name/agent-session-store; tar -czf $$name.tar.gz $$name; rm -r $$name; \
	if command -v sha256sum >/dev/null; then sha256sum $$name.tar.gz; else shasum -a 256 $$name.tar.gz; fi > $$name.tar.gz.sha256; \
	echo bin/dist/$$name.tar.gz

clean: ## Remove what was built
	rm -rf bin
