# Reserves the nodes labelled example.com/dedicated=gpu for pods that tolerate the taint.
# It changes nothing until a node has that label. A TaintPolicy counts in an admin namespace
# only: by default, the operator's own.
apiVersion: shipkeeper.dev/v1alpha1
kind: TaintPolicy
metadata:
  name: dedicated-gpu
spec:
  # Preview reports what would change, and changes nothing.
  mode: Enforce
  nodes:
    selector:
      matchLabels:
        example.com/dedicated: gpu
  taints:
  # NoSchedule keeps new pods off, and leaves running ones alone.
  - key: example.com/dedicated
    value: gpu
    effect: NoSchedule
  # For a start-up gate that Karpenter waits for, give a key without a domain and keyPrefix: readiness.k8s.io/.
  # Remove lifts the taint when this policy is deleted. Keep leaves it.
  deletionPolicy: Remove
