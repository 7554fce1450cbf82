apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# config/default sets the same label. It is set here too, so that `make install` does not remove it.
labels:
  - pairs:
      app.kubernetes.io/name: shipkeeper
resources:
  - bases/shipkeeper.dev_crashlooppolicies.yaml
  - bases/shipkeeper.dev_imagewatches.yaml
  - bases/shipkeeper.dev_resourcedefaultpolicies.yaml
  - bases/shipkeeper.dev_taintpolicies.yaml
  - bases/shipkeeper.dev_workloadrecords.yaml
