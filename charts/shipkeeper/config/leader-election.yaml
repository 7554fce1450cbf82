apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: shipkeeper
  name: shipkeeper-leader-election
  namespace: shipkeeper-system
rules:
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - shipkeeper
  - shipkeeper-pushes
  resources:
  - leases
  verbs:
  - get
  - update
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
- apiGroups:
  - ""
  resourceNames:
  - shipkeeper-freeze
  resources:
  - configmaps
  verbs:
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: shipkeeper
  name: shipkeeper-lease-reader
  namespace: shipkeeper-system
rules:
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - shipkeeper
  resources:
  - leases
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: shipkeeper
  name: shipkeeper-leader-election
  namespace: shipkeeper-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: shipkeeper-leader-election
subjects:
- kind: ServiceAccount
  name: shipkeeper-controller-manager
  namespace: shipkeeper-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: shipkeeper
  name: shipkeeper-lease-reader
  namespace: shipkeeper-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: shipkeeper-lease-reader
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: Group
  name: system:authenticated
