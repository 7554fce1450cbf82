##@ Test

# Tests find Kubernetes and the pinned tools by name.
KUBERNETES_BIN := $(BIN)/kubernetes
TEST_ENV := PATH="$(KUBERNETES_BIN):$(BIN):$$PATH:/usr/sbin:/sbin" KUBEBUILDER_ASSETS="$(KUBERNETES_BIN)"

.PHONY: test
test: test-unit ## Run the unit, envtest and end-to-end suites
	@$(MAKE) $(CLUSTER)
	@if reason=$$($(CLUSTER) check 2>&1); then $(MAKE) test-e2e; exit; fi; \
	printf '\nLEFT OUT: the end-to-end suite, because %s.\n' "$$reason"; \
	echo 'The unit and envtest suites passed. Run `make test` as root on Linux for the rest.'; \
	if [ -n "$${CI:-}" ]; then echo 'CI is set, so leaving it out is a failure.' >&2; exit 1; fi

# The race detector needs every dependency compiled a second time, which is quicker without optimisation.
# It also needs cgo. The tests run without cgo, so that the programs that they build use the normal build cache.
# The plan packages run without it: they start no goroutine, and it slows their simulations by minutes.
RACE_FLAGS := -race -gcflags='all=-N -l' -exec 'env CGO_ENABLED=0'
# An envtest suite spends about half of its time waiting, so two run on each core. Results are not cached, because they depend on
# programs that Go does not know about.
GO_TEST := go test -vet=off -count=1 -timeout 15m -p $(shell echo $$((2 * $$(getconf _NPROCESSORS_ONLN))))
# `make test-release` tests hack/release, because it needs operator-sdk and opm, which take minutes to build.
# The slowest suites come first.
PACKAGES ?= $$(go list ./test/faults ./cmd/... ./controllers/... ./... | grep -Ev '/test/e2e|/hack/release')

.PHONY: test-unit
test-unit: envtest-tools $(UNIT_PREREQS) ## Run the unit and envtest suites; RACE=1 and PACKAGES=./internal/... are optional
	@go build ./...
ifdef RACE
	@hack/system-packages.sh race
	go list $(PACKAGES) | sed -n '/\/plan$$/p' | $(TEST_ENV) xargs -r $(GO_TEST)
	go list $(PACKAGES) | sed '/\/plan$$/d' | $(TEST_ENV) CGO_ENABLED=1 xargs -r $(GO_TEST) $(RACE_FLAGS)
else
	$(TEST_ENV) $(GO_TEST) $(PACKAGES)
endif

# With ten specs at once on two cores, the API server can stall for so long that the operator loses its lease.
PROCS ?= 7

# $(call e2e,FOLDER[,Ginkgo flags]) runs the suite in a folder on a fresh cluster. Its target needs e2e-tools.
# The suite is compiled first, because the cluster's network has no route to the module proxy.
define e2e
go test -c -vet=off -ldflags '-s -w' -o $(1)/suite.test ./$(1)
$(TEST_ENV) $(CLUSTER) run -name shipkeeper-e2e $(if $(KEEP),-keep) \
	$(GINKGO) --no-color --label-filter='$(LABELS)' --fail-on-pending --fail-on-empty --silence-skips --timeout=30m $(2) $(GINKGO_FLAGS) $(1)/suite.test
endef

.PHONY: test-e2e
test-e2e: e2e-tools build $(E2E_PREREQS) ## Run the end-to-end suite; LABELS=taint and KEEP=1 are optional
	$(call e2e,test/e2e,--procs=$(PROCS))

##@ Cluster

CLUSTER := bin/cluster

# This target is phony, because go build decides whether the program is out of date.
.PHONY: $(CLUSTER)
$(CLUSTER):
	@go build -ldflags '-s -w' -o $@ ./test/cluster/ctl

.PHONY: envtest-tools
envtest-tools:
	@hack/kubernetes.sh etcd kube-apiserver kubectl

.PHONY: cluster-tools
cluster-tools: $(CLUSTER) ## Install all that a cluster needs, system packages included
	@$(TEST_ENV) $(CLUSTER) check
	@hack/system-packages.sh cluster
	@hack/kubernetes.sh etcd kube-apiserver kubectl kube-controller-manager kube-scheduler kubelet kube-proxy coredns

.PHONY: e2e-tools
e2e-tools: cluster-tools $(GINKGO)
