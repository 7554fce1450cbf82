apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  labels:
    app.kubernetes.io/name: shipkeeper
  name: shipkeeper-webhooks
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: shipkeeper-webhook
      namespace: shipkeeper-system
      path: /mutate-pod
  failurePolicy: Ignore
  name: pods.shipkeeper.dev
  objectSelector:
    matchExpressions:
    - key: app.kubernetes.io/name
      operator: NotIn
      values:
      - shipkeeper
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    operations:
    - CREATE
    resources:
    - pods
  sideEffects: None
  timeoutSeconds: 3
