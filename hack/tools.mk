# Pinned tools, which are linked into bin/.

# $(eval $(call tool,VARIABLE,name,version,Go package,conda-forge package))
# sets VARIABLE to the tool's path and adds the rule that provides it. The path holds the version, so a new pin takes effect.
define tool
$(1) := bin/$(2)-$(3)
bin/$(2)-$(3):
	@hack/tool.sh '$(2)' '$(3)' '$(strip $(4))' '$(5)'
endef

$(eval $(call tool,KUSTOMIZE,kustomize,v5.8.1,sigs.k8s.io/kustomize/kustomize/v5,kustomize))
$(eval $(call tool,GOLANGCI_LINT,golangci-lint,v2.12.2,github.com/golangci/golangci-lint/v2/cmd/golangci-lint,golangci-lint))
$(eval $(call tool,HELM,helm,v4.2.0,helm.sh/helm/v4/cmd/helm,kubernetes-helm))
$(eval $(call tool,ACTIONLINT,actionlint,v1.7.12,github.com/rhysd/actionlint/cmd/actionlint,actionlint))
$(eval $(call tool,COSIGN_2,cosign,v2.6.0,github.com/sigstore/cosign/v2/cmd/cosign,cosign))
$(eval $(call tool,COSIGN_3,cosign,v3.0.4,github.com/sigstore/cosign/v3/cmd/cosign,cosign))

# conda-forge and Debian do not package these tools. hack/tools/go.mod pins them, so that they share compiled packages.
CONTROLLER_GEN := bin/controller-gen
OPERATOR_SDK := bin/operator-sdk
OPM := bin/opm
.PHONY: bin/controller-gen bin/operator-sdk bin/opm
bin/controller-gen bin/operator-sdk bin/opm:
	@mkdir -p bin && path=$$(hack/tools/build.sh $(@F)) && ln -sf "$$path" $@

# The Ginkgo command must match the library, so go.mod pins it.
GINKGO := bin/ginkgo
$(GINKGO): go.mod
	go build -ldflags '-s -w' -o $@ github.com/onsi/ginkgo/v2/ginkgo
	@touch $@
