apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: shipkeeper
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
  name: shipkeeper-edit
rules:
- apiGroups:
  - shipkeeper.dev
  resources:
  - crashlooppolicies
  - imagewatches
  - resourcedefaultpolicies
  - taintpolicies
  verbs:
  - create
  - update
  - patch
  - delete
  - deletecollection
- apiGroups:
  - shipkeeper.dev
  resources:
  - workloadrecords
  verbs:
  - delete
