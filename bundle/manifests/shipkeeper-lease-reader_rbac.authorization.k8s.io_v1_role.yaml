apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: shipkeeper
  name: shipkeeper-lease-reader
rules:
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - shipkeeper
  resources:
  - leases
  verbs:
  - get
