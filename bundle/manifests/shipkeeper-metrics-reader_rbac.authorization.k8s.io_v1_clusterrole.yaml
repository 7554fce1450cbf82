apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: shipkeeper
  name: shipkeeper-metrics-reader
rules:
- nonResourceURLs:
  - /metrics
  verbs:
  - get
