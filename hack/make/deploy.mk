##@ Run on the cluster of the current kubeconfig

KUBECTL ?= kubectl
# docs/install.md applies on the server too. Forcing lets a deploy undo `kubectl scale` or `kubectl set image`.
APPLY = $(KUBECTL) apply --server-side --force-conflicts
# operator-sdk projects spell this variable in lower case.
ignore-not-found ?= false

# The webhooks are off, because the API server cannot reach this machine. The other servers are off, so that no port is opened.
.PHONY: run
run: manifests ## Run the operator on this machine, without webhooks; ARGS adds flags
	$(DEFAULT_GC) go run . --namespace=shipkeeper-system --leader-elect=false --webhook-bind-address=0 --metrics-bind-address=0 \
		--health-probe-bind-address=0 $(ARGS)

.PHONY: install
install: manifests $(KUSTOMIZE) ## Install the CRDs
	$(KUSTOMIZE) build config/crd | $(APPLY) --filename -

.PHONY: uninstall
uninstall: $(KUSTOMIZE) ## Delete the CRDs, and with them every policy; ignore-not-found=true is optional
	$(KUSTOMIZE) build config/crd | $(KUBECTL) delete --ignore-not-found=$(ignore-not-found) --filename -

.PHONY: deploy
deploy: DIST_DIR = bin/deploy
deploy: manifests bin/release ## Install the CRDs and the operator, with the image IMG
	@$(RELEASE) installer
	$(APPLY) --filename $(DIST_DIR)/shipkeeper-v$(VERSION).yaml

.PHONY: undeploy
undeploy: $(KUSTOMIZE) ## Delete all that deploy installs; ignore-not-found=true is optional
	$(KUSTOMIZE) build config/default | $(KUBECTL) delete --ignore-not-found=$(ignore-not-found) --filename -
