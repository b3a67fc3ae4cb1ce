GO ?= go
PREFIX ?= $(HOME)/.local
ARGS ?=

GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
COMMIT := $(shell git describe --always --abbrev=12 --dirty --exclude='*' 2>/dev/null)
LDFLAGS := -s -w -X astore/pipeline.commit=$(COMMIT)

.PHONY: help build run store export-graph reports demo test e2e fuzz bench lint install clean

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

e2e: ## Test the reports in Chromium and with Mermaid; needs chromium, node and npm
	$(GO) test -tags e2e -count=1 -timeout 20m -run '^TestE2E' ./...

FUZZTIME ?= 10s
fuzz: ## Fuzz every parser, each for FUZZTIME
	@set -e; for dir in $$(git grep -l '^func Fuzz' -- '*_test.go' | xargs -n1 dirname | sort -u); do \
	  for target in $$($(GO) test -list '^Fuzz' ./$$dir | grep '^Fuzz'); do \
	    echo "$$dir $$target"; $(GO) test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) ./$$dir; \
	  done; \
	done

bench: build ## Measure astore, and a peer if given: make bench ARGS='--peer "ccusage daily --json --offline"'
	$(GO) run ./fixtures/cmd/bench --astore bin/astore $(ARGS)

lint: ## Run golangci-lint and go vet
	$(GO) run $(GOLANGCI_LINT) run ./...
	$(GO) vet ./...

install: build ## Install into PREFIX/bin (default ~/.local)
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install -m 755 bin/astore '$(DESTDIR)$(PREFIX)/bin/astore'
	ln -sf astore '$(DESTDIR)$(PREFIX)/bin/agent-session-store'

clean: ## Remove what was built
	rm -rf bin
