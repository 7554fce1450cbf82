# The end-to-end suite signs images with both major versions of cosign, and gives the plugin's export to kustomize.
$(eval $(call tool,COSIGN_2,cosign,v2.6.0,github.com/sigstore/cosign/v2/cmd/cosign,cosign))
$(eval $(call tool,COSIGN_3,cosign,v3.0.4,github.com/sigstore/cosign/v3/cmd/cosign,cosign))

E2E_PREREQS += $(COSIGN_2) $(COSIGN_3) $(KUSTOMIZE)
export COSIGN_2 COSIGN_3
