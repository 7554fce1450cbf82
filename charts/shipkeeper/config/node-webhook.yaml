apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  labels:
    app.kubernetes.io/name: shipkeeper
  name: shipkeeper-webhooks-nodes
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: shipkeeper-webhook
      namespace: shipkeeper-system
      path: /mutate-node
  failurePolicy: Ignore
  name: nodes.shipkeeper.dev
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    operations:
    - CREATE
    resources:
    - nodes
  sideEffects: None
  timeoutSeconds: 3
