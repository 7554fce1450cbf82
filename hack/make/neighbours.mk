##@ Test beside other software

# The oldest release that Shipkeeper supports, in the newest patch that conda-forge has.
OLDEST_KUBERNETES := 1.30.3

CHECKS += check-flux-apply

.PHONY: check-flux-apply
check-flux-apply: $(GOLANGCI_LINT)
	cd hack/neighbours/flux-apply && go mod tidy -diff && go vet . && $(abspath $(GOLANGCI_LINT)) run --allow-serial-runners .

# Each program has a module of its own, because Argo Rollouts needs other Kubernetes libraries and a newer Go than the operator.
# It is not optimised, which makes the build minutes shorter.
.PHONY: neighbour-tools
neighbour-tools: $(HELM)
	go build -C hack/neighbours/flux-apply -ldflags '-s -w' -o $(BIN)/flux-apply .
	cd hack/neighbours/argo-rollouts && export GOTOOLCHAIN=auto && \
		go build -gcflags='all=-N -l -dwarf=false' -ldflags '-s -w' -o $(BIN)/rollouts-controller tool && \
		ln -sfn "$$(go list -m -f '{{.Dir}}' github.com/argoproj/argo-rollouts)/manifests/crds" $(BIN)/argo-rollouts-crds

.PHONY: test-neighbours
test-neighbours: test-gitops ## Run test-gitops, and then test-clone on the oldest Kubernetes
	@$(MAKE) test-clone KUBERNETES_VERSION=$(OLDEST_KUBERNETES)

.PHONY: test-gitops
test-gitops: e2e-tools build plugin neighbour-tools ## Run the end-to-end suite with the real Argo Rollouts, Helm and Flux's apply code
	$(call e2e,test/e2e/neighbours,--procs=$(PROCS))

.PHONY: test-clone
test-clone: e2e-tools build plugin $(CONTROLLER_GEN) $(KUSTOMIZE) ## Install from a clone of HEAD, and have each kind do its main job
	$(call e2e,test/e2e/clone)
