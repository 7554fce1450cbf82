apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: shipkeeper
  name: shipkeeper-lease-reader
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: shipkeeper-lease-reader
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: Group
  name: system:authenticated
