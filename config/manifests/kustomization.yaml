# `make bundle` passes this to `operator-sdk generate bundle`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - bases/shipkeeper.clusterserviceversion.yaml
  - ../default
  - ../samples
  - ../scorecard
  - trusted-ca.yaml
  - workloadrecord.yaml
patches:
  - path: trusted-ca-mount.yaml
  # OLM provides the webhooks' certificate, and would widen the roles that let the operator manage its own to the whole cluster.
  - target:
      name: shipkeeper-certificate.*
    patch: |
      $patch: delete
      kind: any
      metadata:
        name: any
  # OLM creates the webhooks' Service itself, and takes the port from this one.
  - target:
      kind: Service
      name: shipkeeper-webhook
    patch: |
      - {op: replace, path: /spec/ports/0/targetPort, value: 9443}
