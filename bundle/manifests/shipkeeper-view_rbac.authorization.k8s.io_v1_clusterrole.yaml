apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: shipkeeper
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: shipkeeper-view
rules:
- apiGroups:
  - shipkeeper.dev
  resources:
  - crashlooppolicies
  - imagewatches
  - resourcedefaultpolicies
  - taintpolicies
  - workloadrecords
  verbs:
  - get
  - list
  - watch
