# Users who can edit a namespace can manage policies there. That gives them no further access, except in an admin namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shipkeeper-edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [shipkeeper.dev]
    resources: [crashlooppolicies, imagewatches, resourcedefaultpolicies, taintpolicies]
    verbs: [create, update, patch, delete, deletecollection]
  # Users may delete a damaged record, which resets the operator's state for that workload.
  - apiGroups: [shipkeeper.dev]
    resources: [workloadrecords]
    verbs: [delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shipkeeper-view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [shipkeeper.dev]
    resources: [crashlooppolicies, imagewatches, resourcedefaultpolicies, taintpolicies, workloadrecords]
    verbs: [get, list, watch]
