# The identity that Prometheus scrapes with. The endpoint's certificate is not verified, so Prometheus
# sends this token, which can only read metrics, in place of its own.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: shipkeeper-scraper
  namespace: shipkeeper-system
  labels:
    app.kubernetes.io/name: shipkeeper
---
apiVersion: v1
kind: Secret
metadata:
  name: shipkeeper-scraper
  namespace: shipkeeper-system
  labels:
    app.kubernetes.io/name: shipkeeper
  annotations:
    kubernetes.io/service-account.name: shipkeeper-scraper
type: kubernetes.io/service-account-token
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: shipkeeper-scraper
  labels:
    app.kubernetes.io/name: shipkeeper
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: shipkeeper-metrics-reader
subjects:
  - kind: ServiceAccount
    name: shipkeeper-scraper
    namespace: shipkeeper-system
