apiVersion: v1
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/name: shipkeeper
    config.openshift.io/inject-trusted-cabundle: "true"
  name: shipkeeper-trusted-ca
