apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: shipkeeper-leader-election
rules:
  # A replica passes push notifications to the leader through the lease shipkeeper-pushes.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [shipkeeper, shipkeeper-pushes]
    verbs: [get, update]
  # RBAC cannot limit create to a name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  # A freeze in the operator's namespace stops all that it does, whichever namespaces it watches.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [shipkeeper-freeze]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: shipkeeper-leader-election
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: shipkeeper-leader-election
subjects:
  - kind: ServiceAccount
    name: shipkeeper-controller-manager
---
# A policy's status is current only while the lease has a holder, so every user may read the lease.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: shipkeeper-lease-reader
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [shipkeeper]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: shipkeeper-lease-reader
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: shipkeeper-lease-reader
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: system:authenticated
