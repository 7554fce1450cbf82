##@ Release

# The version that config/ installs.
VERSION ?= $(shell sed -En 's,.*image: registry.example/shipkeeper:v?,,p' config/manager/manager.yaml)
LAST_RELEASE := $(shell awk '/^[0-9]/ { print $$1; exit }' hack/release/last-release)
# The operator's repository. The others add -bundle, -catalog and -scorecard to it.
IMAGE_TAG_BASE ?= registry.example/shipkeeper
PLATFORMS ?= linux/amd64,linux/arm64
CATALOG_PLATFORMS ?= $(PLATFORMS)
# 'Name <address>', and the https URL of the source. The bundle names them if they are set.
MAINTAINER ?=
REPOSITORY ?=
CATALOG_DIR ?= catalog
DIST_DIR ?= dist

$(eval $(call tool,HELM,helm,v4.2.0,helm.sh/helm/v4/cmd/helm,kubernetes-helm))
$(eval $(call tool,ACTIONLINT,actionlint,v1.7.12,github.com/rhysd/actionlint/cmd/actionlint,actionlint))

GENERATORS += bundle catalog chart
GENERATED += bundle bundle.Dockerfile catalog charts
CHECKS += check-catalog check-compatible check-workflows
UNIT_PREREQS += $(KUSTOMIZE) $(HELM)
E2E_SUITES += test-install

# Go knows best whether this is out of date.
.PHONY: bin/release
bin/release: $(KUSTOMIZE)
	@go build -ldflags '-s -w' -o $@ ./hack/release

quoted = '$(subst ','\'',$(1))'
RELEASE = $(foreach name,VERSION LAST_RELEASE IMAGE_TAG_BASE PLATFORMS CATALOG_PLATFORMS MAINTAINER REPOSITORY CATALOG_DIR DIST_DIR KUSTOMIZE HELM,\
	$(name)=$(call quoted,$($(name)))) bin/release

.PHONY: bundle catalog chart installer chart-package publish community-operator
bundle: bin/release ## Write bundle/ and bundle.Dockerfile from config/
	@$(RELEASE) $@
catalog: bin/release ## Write catalog/, until a release is published
	@$(RELEASE) $@
chart: bin/release ## Write the generated part of charts/ from config/
	@$(RELEASE) $@
installer: bin/release ## Write the single YAML file to dist/
	@$(RELEASE) $@
chart-package: bin/release $(HELM) ## Write the chart's package to dist/
	@$(RELEASE) $@
publish: bin/release $(HELM) ## Push a release, and write what users apply to dist/; needs IMAGE_TAG_BASE and VERSION
	@$(RELEASE) $@
community-operator: bin/release ## Lay out a published VERSION for a community-operators pull request; needs MAINTAINER
	@$(RELEASE) $@

.PHONY: record-release
record-release: ## Name VERSION and the checked-out commit as the last release
	@hack/release/last-release.sh record $(call quoted,$(VERSION))

.PHONY: last-release
last-release:
	@hack/release/last-release.sh export

.PHONY: check-compatible
check-compatible: bin/release last-release ## Fail if a change breaks what was written against the last release
	@$(RELEASE) $@

.PHONY: check-catalog
check-catalog: ## Run opm validate on catalog/
	opm=$$(hack/release/tool.sh opm) && "$$opm" validate $(CATALOG_DIR)

.PHONY: check-workflows
check-workflows: $(ACTIONLINT) ## Run actionlint on the GitHub workflows
	$(ACTIONLINT) -shellcheck= -pyflakes= .github/workflows/*.yaml

# All that `make publish` downloads or compiles for this machine's platform. The install suite publishes with no network.
.PHONY: publish-tools
publish-tools: bin/release $(HELM)
	@go build -o /dev/null . ./hack/release/scorecard
	@for name in opm grpc_health_probe; do hack/release/tool.sh $$name >/dev/null; done

.PHONY: install-tools
install-tools: publish-tools last-release
	@for name in olm catalog cpb scorecard-test operator-sdk olm-source; do hack/release/tool.sh $$name >/dev/null; done
	@$(MAKE) -C bin/last-release publish-tools

.PHONY: test-install
test-install: e2e-tools install-tools ## Run the end-to-end suite for OLM, Helm and the single YAML file
	$(call e2e,test/e2e/install)

.PHONY: capture-release
capture-release: ## Run the last release on a cluster, and keep what it stores as fixtures in test/released/testdata
	CAPTURE_DIR=$(CURDIR)/test/released/testdata $(MAKE) test-install LABELS=capture
