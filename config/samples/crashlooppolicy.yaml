# Gets crash-looping pods running again, in the namespace that it is applied to.
# It selects only pods labelled shipkeeper.dev/sample=crashloop, so it changes nothing until you label some.
apiVersion: shipkeeper.dev/v1alpha1
kind: CrashLoopPolicy
metadata:
  name: cure-crash-loops
spec:
  workloads:
    podSelector:
      matchLabels:
        shipkeeper.dev/sample: crashloop
  # A loop is five restarts without a ten-minute run between them.
  restartThreshold: 5
  stableAfter: 10m
  # Respect disruption budgets, and keep the new pod off the nodes where the old one failed.
  removal: Evict
  placement: AnotherNode
  # After three failed attempts, leave the pod for a person to debug.
  maxAttempts: 3
  backoff: 1m
  # Give an OOM-killed pod's replacement half as much memory again, up to 1Gi.
  memory:
    increase: 50%
    max: 1Gi
  # Move a pod that has not started for five minutes, if its revision runs on another node.
  moveStuckAfter: 5m
  # Save the last log lines before a pod is removed. kubectl shipkeeper why shows them.
  logLines: 20
  # To tell a chat of failed attempts, put its webhook's address under the key url of a Secret:
  # notify: [{secretName: chat, format: Slack, severity: Warning}]
  # In an admin namespace, true wins over a tenant's own policies and opt-outs.
  mandatory: false
