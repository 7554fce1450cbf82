E2E_PREREQS += plugin

##@ Plugin

PLUGIN_PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
# The address at which the archives will be served.
PLUGIN_URL ?= https://downloads.example/shipkeeper/v$(VERSION)

.PHONY: plugin
plugin: ## Build the kubectl plugin as bin/kubectl-shipkeeper
	go build -ldflags '-s -w' -o bin/kubectl-shipkeeper ./cmd/kubectl-shipkeeper

.PHONY: plugin-release
plugin-release: ## Write the plugin's archives and krew manifest to dist/krew; takes VERSION and PLUGIN_URL
	hack/krew/package.sh '$(VERSION)' '$(PLUGIN_URL)' '$(DIST_DIR)/krew' $(PLUGIN_PLATFORMS)
