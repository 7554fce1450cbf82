apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: shipkeeper-controller-manager
spec:
  # Unlike minAvailable, this does not block a drain when the Deployment is scaled to one replica.
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: shipkeeper
