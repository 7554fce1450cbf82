apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shipkeeper-secret-recreate
  labels:
    app.kubernetes.io/name: shipkeeper
rules:
  # The operator saves a backup, deletes the Secret, and restores it if its provider does not deliver.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create, delete]
  # The operator labels the SecretProviderClass, so that it finds the backup after a restart.
  - apiGroups: [secrets-store.csi.x-k8s.io]
    resources: [secretproviderclasses]
    verbs: [patch]
