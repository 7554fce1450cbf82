# Shows which requests and limits the containers in this namespace lack, and changes nothing.
# Read the result with: kubectl describe resourcedefaultpolicy sample
apiVersion: shipkeeper.dev/v1alpha1
kind: ResourceDefaultPolicy
metadata:
  name: sample
spec:
  # Change this to Enforce, and each new pod gets the values that it lacks.
  mode: Preview
  # The first rule whose names match a container applies to it, alone.
  containers:
    - names: [istio-proxy]
      requests: {cpu: 10m, memory: 64Mi}
    # No names: any other container.
    - requests: {cpu: 100m, memory: 128Mi}
      limits: {memory: 512Mi}
      # After an hour, the requests follow each container's own use, within these bounds. This needs metrics-server.
      measured:
        min: {cpu: 10m, memory: 32Mi}
        max: {cpu: "2", memory: 4Gi}
        after: 1h
  # To tell a chat of a default limit that is too low, put its webhook's address under the key url of a Secret:
  # notify: [{secretName: chat, format: Slack, severity: Warning}]
  # In an admin namespace, true wins over a tenant's own policies and opt-outs.
  mandatory: false
