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
    # Move to the newest of a CI's tags. The group in parentheses orders them.
    - repository: "registry.example/shop/*"
      pattern: 'main-[0-9a-f]+-(\d+)'
      # To deliver only what cosign has signed, give the content of cosign.pub:
      # verify: {keys: ["-----BEGIN PUBLIC KEY-----\n...\n-----END PUBLIC KEY-----"]}
      # Or, for keyless signatures, the signer and a ConfigMap with Sigstore's trusted root:
      # verify:
      #   identities: [{issuer: "https://token.actions.githubusercontent.com", subject: "https://github.com/shop/*"}]
      #   trustedRoot: {configMapName: sigstore}
    # Follow the digest behind these tags, in any repository.
    - tags: [latest, "dev*"]
  interval: 5m
  # To deliver only what has been healthy in staging, whose policy has shareWith: [prod]:
  # after: [{namespace: staging, name: follow-tags, healthyFor: 4h}]
  # Required waits for kubectl shipkeeper approve.
  approval: Automatic
  # A bad push reaches at most this many workloads.
  maxConcurrent: 2
  rollback:
    policy: Automatic
    timeout: 10m
    # A finished delivery is still taken back if its pods crash or hang within this time.
    watchFor: 1h
  # Save a failing container's last log lines before a rollback. kubectl shipkeeper why shows them.
  logLines: 20
  # To tell a chat of rollbacks, put its webhook's address under the key url of a Secret:
  # notify: [{secretName: chat, format: Slack, severity: Warning}]
  # In an admin namespace, true wins over a tenant's own policies and opt-outs.
  mandatory: false
