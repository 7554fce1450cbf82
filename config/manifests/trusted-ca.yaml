# OpenShift fills this with the certificates that the cluster trusts, including its proxy's. On other clusters it stays empty.
apiVersion: v1
kind: ConfigMap
metadata:
  name: shipkeeper-trusted-ca
  labels:
    app.kubernetes.io/name: shipkeeper
    config.openshift.io/inject-trusted-cabundle: "true"
