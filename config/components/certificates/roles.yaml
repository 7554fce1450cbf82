apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: shipkeeper-certificate
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [shipkeeper-webhook-certificate]
    verbs: [get, update]
  # RBAC cannot limit create to a name.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: shipkeeper-certificate
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: shipkeeper-certificate
subjects:
  - kind: ServiceAccount
    name: shipkeeper-controller-manager
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shipkeeper-certificate-trust
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations]
    resourceNames: [shipkeeper-webhooks, shipkeeper-webhooks-nodes]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: shipkeeper-certificate-trust
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: shipkeeper-certificate-trust
subjects:
  - kind: ServiceAccount
    name: shipkeeper-controller-manager
