# The end-to-end suite signs images with both major versions of cosign, and gives the plugin's export to kustomize.
E2E_PREREQS += $(COSIGN_2) $(COSIGN_3) $(KUSTOMIZE)
export COSIGN_2 COSIGN_3
