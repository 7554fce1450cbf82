##@ Try

ARCH ?= $(shell go env GOHOSTARCH)
DEMO := bin/demo/play -arch $(ARCH) $(if $(KEEP),-keep)

.PHONY: demo-binaries
demo-binaries:
	@echo 'Building the operator. The first time, that takes some minutes.'
	@GOOS=linux GOARCH=$(ARCH) go build -ldflags '-s -w' -o bin/demo/manager .
	@GOOS=linux GOARCH=$(ARCH) go build -ldflags '-s -w' -o bin/demo/app ./test/demo/app
	@go build -ldflags '-s -w' -o bin/demo/kubectl-shipkeeper ./cmd/kubectl-shipkeeper
	@go build -ldflags '-s -w' -o bin/demo/play ./test/demo

.PHONY: demo
demo: ## Show all four kinds on a temporary cluster; KEEP=1 leaves it up; CONTEXT=... IMAGE_TAG_BASE=... use your own
ifeq ($(origin CONTEXT),command line)
	@[ '$(origin IMAGE_TAG_BASE)' = 'command line' ] || { echo 'Also give IMAGE_TAG_BASE, a repository that you can push to and the nodes can pull from.' >&2; exit 1; }
	@command -v kubectl >/dev/null || hack/kubernetes.sh kubectl
	@$(MAKE) demo-binaries
	@$(TEST_ENV) $(DEMO) -context '$(CONTEXT)' -repository '$(IMAGE_TAG_BASE)'
else
	@$(MAKE) bin/cluster
	@bin/cluster check || { echo 'To run the demo on a cluster of your own: make demo CONTEXT=my-context IMAGE_TAG_BASE=my.registry/shipkeeper' >&2; exit 1; }
	@$(MAKE) cluster-tools demo-binaries
	@$(TEST_ENV) bin/cluster run -name shipkeeper-demo -nodes 3 $(if $(KEEP),-keep) $(DEMO)
endif
