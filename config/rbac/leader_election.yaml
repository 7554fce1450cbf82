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
