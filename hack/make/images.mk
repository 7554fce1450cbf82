##@ Build images with a container engine

# docker, podman or buildah.
CONTAINER_TOOL ?= docker
# Further flags for each build, such as --platform=linux/arm64.
CONTAINER_BUILD_FLAGS ?=
# The base image of the catalog. Its version matches the opm that renders the catalog.
OPM_IMG ?= quay.io/operator-framework/opm:$(shell awk '$$1 ~ /\/operator-registry$$/ { print $$2 }' hack/tools/go.mod)
BUILD_IMAGE = $(CONTAINER_TOOL) build $(CONTAINER_BUILD_FLAGS)

.PHONY: docker-build docker-push bundle-build bundle-push catalog-build catalog-push
docker-build: ## Build the operator's image as IMG; GO_IMG names another Go image to build in
	$(BUILD_IMAGE) --build-arg VERSION=$(VERSION) $(if $(GO_IMG),--build-arg GO_IMG=$(GO_IMG)) --tag $(IMG) .

docker-push: ## Push IMG
	$(CONTAINER_TOOL) push $(IMG)

bundle-build: ## Build bundle/ as BUNDLE_IMG; run `make bundle` first
	$(BUILD_IMAGE) --file bundle.Dockerfile --tag $(BUNDLE_IMG) .

bundle-push: ## Push BUNDLE_IMG
	$(CONTAINER_TOOL) push $(BUNDLE_IMG)

catalog-build: bin/release $(OPM) ## Build CATALOG_IMG, which lists bundle/ as BUNDLE_IMG after the published releases
	@rm -rf bin/catalog-image
	@$(RELEASE) image-catalog
	$(OPM) generate dockerfile bin/catalog-image/configs --base-image $(OPM_IMG) --builder-image $(OPM_IMG)
	$(BUILD_IMAGE) --file bin/catalog-image/configs.Dockerfile --tag $(CATALOG_IMG) bin/catalog-image

catalog-push: ## Push CATALOG_IMG
	$(CONTAINER_TOOL) push $(CATALOG_IMG)
