# `make help` lists the targets. Further targets live in hack/make/*.mk.
SHELL := /usr/bin/env bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
# Targets run one at a time, because a second cluster or a build would leave the kubelets too little CPU.
.NOTPARALLEL:
MAKEFLAGS += --no-print-directory

# Every build, vet and lint run uses the same settings, so that they share one Go build cache.
# The programs are stripped when they are linked, so the compiler need not write debugging information.
export CGO_ENABLED := 0
export GOFLAGS := $(sort $(shell go env GOFLAGS) -buildvcs=false -trimpath -gcflags=all=-dwarf=false)
# The compiler, the linter and the tests' API servers are Go programs, and run faster if they collect garbage less often.
export GOGC ?= 400
export GOMEMLIMIT ?= 4GiB
# The operator tunes its own garbage collector, unless those two are set.
DEFAULT_GC := env -u GOGC -u GOMEMLIMIT

BIN := $(CURDIR)/bin
# Where downloaded and built tools are kept. bin/ links to them.
export TOOL_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/shipkeeper

# A file in hack/make appends to these lists.
# Targets that `make generate` runs after the code and manifests, and the paths that they write.
GENERATORS :=
GENERATED := api config/crd/bases config/rbac/role.yaml
# Targets that `make check` runs.
CHECKS := check-tidy check-generated vet lint
# Targets that `make test-unit` and `make test-e2e` need first.
UNIT_PREREQS :=
E2E_PREREQS :=

include hack/tools.mk
-include hack/make/*.mk

##@ Build

.PHONY: help
help: ## List the targets
	@awk -F ':.*## ' '/^##@ / { printf "\n%s\n", substr($$0, 5) } \
		/^[a-zA-Z0-9_-]+:.*## / { printf "  %-20s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

.PHONY: build
build: ## Build the operator as bin/manager
	go build -ldflags '-s -w' -o bin/manager .

SOURCES = $(foreach dir,$(wildcard api controllers internal),paths=./$(dir)/...)

.PHONY: manifests
manifests: $(CONTROLLER_GEN) ## Write the deep-copy code, the CRDs and the operator's role
	$(CONTROLLER_GEN) object crd rbac:roleName=shipkeeper-manager $(SOURCES) \
		output:crd:artifacts:config=config/crd/bases output:rbac:artifacts:config=config/rbac

.PHONY: generate
generate: manifests $(GENERATORS) ## Write every generated file

.PHONY: clean
clean: ## Remove bin/ and everything built; the tools stay in TOOL_CACHE
	rm -rf bin dist test/e2e/*.test test/e2e/*/*.test

##@ Check

.PHONY: check
check: $(CHECKS) ## Run every check but the tests

.PHONY: check-tidy
check-tidy: ## Fail if go.mod or go.sum is untidy
	go mod tidy -diff

.PHONY: check-generated
check-generated: ## Fail if a generated file is out of date
	@hack/check-generated.sh $(GENERATED)

.PHONY: vet
vet: ## Run go vet
	go vet ./...

# Each checkout has its own cache. A shared cache would report files of other checkouts.
export GOLANGCI_LINT_CACHE ?= $(BIN)/lint-cache

.PHONY: lint
lint: $(GOLANGCI_LINT) ## Run golangci-lint
	$(GOLANGCI_LINT) run --allow-serial-runners ./...

.PHONY: fmt
fmt: $(GOLANGCI_LINT) ## Format the Go code
	$(GOLANGCI_LINT) fmt ./...

include hack/test.mk
