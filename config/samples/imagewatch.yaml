# Rolls the workloads in this namespace that are labelled example.com/follow-images=true
# when their image's tag moves, and rolls them back if the new image is bad.
apiVersion: shipkeeper.dev/v1alpha1
kind: ImageWatch
metadata:
  name: follow-tags
spec:
  workloads:
    podSelector:
      matchLabels:
        example.com/follow-images: "true"
  # The first rule that matches a container's image applies.
  images:
    # Move to the highest tag in the range: 7.4.1-alpine becomes 7.4.2-alpine.
    - repository: redis
      semver: "~7.4"
    # Follow the digest behind these tags, in any repository.
    - tags: [latest, "dev*"]
  interval: 5m
  # A bad push reaches at most this many workloads.
  maxConcurrent: 2
  rollback:
    policy: Automatic
    timeout: 10m
  # Save a failing container's last log lines before a rollback. kubectl shipkeeper why shows them.
  logLines: 20
  # To tell a chat of rollbacks, put its webhook's address under the key url of a Secret:
  # notify: [{secretName: chat, format: Slack, severity: Warning}]
  # In an admin namespace, true wins over a tenant's own policies and opt-outs.
  mandatory: false
