##@ Release

# The version that config/ installs.
VERSION ?= $(shell sed -En 's,.*image: registry.example/shipkeeper:v?,,p' config/manager/manager.yaml)
LAST_RELEASE := $(shell awk '/^[0-9]/ { print $$1; exit }' hack/release/last-release)
# The bundle's channels, comma-separated. An empty DEFAULT_CHANNEL means the first of them.
CHANNELS ?= stable
DEFAULT_CHANNEL ?=
# The operator's repository. The other images add -bundle, -catalog and -scorecard to it.
IMAGE_TAG_BASE ?= registry.example/shipkeeper
# `make publish` ignores these three, and derives its images from IMAGE_TAG_BASE and VERSION.
IMG ?= $(IMAGE_TAG_BASE):v$(VERSION)
BUNDLE_IMG ?= $(IMAGE_TAG_BASE)-bundle:v$(VERSION)
CATALOG_IMG ?= $(IMAGE_TAG_BASE)-catalog:v$(VERSION)
PLATFORMS ?= linux/amd64,linux/arm64
CATALOG_PLATFORMS ?= $(PLATFORMS)
# 'Name <address>', and the https URL of the source. The bundle names them if they are set.
MAINTAINER ?=
REPOSITORY ?=
CATALOG_DIR ?= catalog
DIST_DIR ?= dist

GENERATORS += bundle catalog chart
GENERATED += bundle bundle.Dockerfile catalog charts
CHECKS += check-catalog check-compatible check-workflows

# This target is phony, because go build decides whether the program is out of date.
.PHONY: bin/release
bin/release: $(KUSTOMIZE)
	@go build -ldflags '-s -w' -o $@ ./hack/release

quoted = '$(subst ','\'',$(1))'
RELEASE_VARIABLES := VERSION LAST_RELEASE CHANNELS DEFAULT_CHANNEL IMAGE_TAG_BASE IMG BUNDLE_IMG PLATFORMS CATALOG_PLATFORMS \
	MAINTAINER REPOSITORY CATALOG_DIR DIST_DIR KUSTOMIZE HELM OPERATOR_SDK OPM
RELEASE = $(foreach name,$(RELEASE_VARIABLES),$(name)=$(call quoted,$($(name)))) bin/release

.PHONY: bundle catalog chart installer chart-package publish community-operator
bundle: manifests bin/release $(OPERATOR_SDK) ## Generate and validate bundle/ and bundle.Dockerfile with operator-sdk, for IMG
	@$(RELEASE) $@
catalog: bundle $(OPM) ## Render catalog/ with opm, until a release is published
	@$(RELEASE) $@
chart: bin/release ## Write the generated part of charts/ from config/
	@$(RELEASE) $@
installer: bin/release ## Write the single YAML file to dist/, for IMG
	@$(RELEASE) $@
chart-package: bin/release $(HELM) ## Write the chart's package to dist/, for IMG
	@$(RELEASE) $@
publish: bin/release $(HELM) $(OPERATOR_SDK) $(OPM) ## Push a release, and write what users apply to dist/; needs IMAGE_TAG_BASE and VERSION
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
check-catalog: $(OPM) ## Run opm validate on catalog/
	$(OPM) validate $(CATALOG_DIR)

.PHONY: check-workflows
check-workflows: $(ACTIONLINT) ## Run actionlint on the GitHub workflows
	$(ACTIONLINT) -shellcheck= -pyflakes= .github/workflows/*.yaml

.PHONY: test-release
test-release: $(KUSTOMIZE) $(HELM) $(OPERATOR_SDK) $(OPM) ## Test the bundle, the catalog, the chart and publishing, without a cluster
	$(TEST_ENV) go test -vet=off ./hack/release/...

# The next three targets download and compile what a suite needs on this platform, because the test cluster has no network.
.PHONY: publish-tools
publish-tools: bin/release $(HELM) $(OPERATOR_SDK) $(OPM)
	@go build -o /dev/null . ./hack/release/scorecard
	@hack/tools/build.sh grpc_health_probe >/dev/null

.PHONY: install-tools
install-tools: bin/release $(HELM) $(CONTROLLER_GEN) $(OPERATOR_SDK) last-release
	@hack/system-packages.sh images
	@go mod download
	@go build -o /dev/null .
	@$(MAKE) -C bin/last-release build chart-package

.PHONY: olm-tools
olm-tools: install-tools publish-tools
	@for name in olm catalog cpb scorecard-test olm-source; do hack/tools/build.sh $$name >/dev/null; done
	@$(MAKE) -C bin/last-release publish-tools

.PHONY: test-install
test-install: e2e-tools install-tools ## Run the end-to-end suite for Helm, the single YAML file and the operator-sdk targets
	$(call e2e,test/e2e/install)

.PHONY: test-olm
test-olm: e2e-tools olm-tools ## Run the end-to-end suite for OLM, with the real operator-sdk and opm
	$(call e2e,test/e2e/olm)

.PHONY: capture-release
capture-release: ## Run the last release on a cluster, and keep what it stores as fixtures in test/released/testdata
	CAPTURE_DIR=$(CURDIR)/test/released/testdata $(MAKE) test-install LABELS=capture
