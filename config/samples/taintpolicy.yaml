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
  # Without `when`, the taint is always there. With it, the taint is there while any entry holds:
  # when:
  # - condition: {type: KernelDeadlock, statuses: ["True"]}
  # - podsFailing: {workloads: 3, within: 15m, namespaceSelector: {}, retestAfter: 30m}
  # - window: {schedule: "0 2 * * 6", duration: 4h, timeZone: Europe/Berlin}
  # The policy ends, and lifts its taint, at this time:
  # until: "2030-01-10T06:00:00Z"
  # Remove lifts the taint when this policy is deleted. Keep leaves it.
  deletionPolicy: Remove
  # To tell a chat of bad nodes, put its webhook's address under the key url of a Secret:
  # notify: [{secretName: chat, format: Slack, severity: Warning}]
  # true also taints a node that has opted out with shipkeeper.dev/ignore.
  mandatory: false
