apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app.kubernetes.io/name: shipkeeper
  name: shipkeeper-controller-manager
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: shipkeeper
  unhealthyPodEvictionPolicy: AlwaysAllow
