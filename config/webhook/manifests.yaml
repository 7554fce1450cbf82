# The webhooks never reject an object, and they fail open while the operator is down.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: shipkeeper-webhooks
webhooks:
  - name: pods.shipkeeper.dev
    admissionReviewVersions: [v1]
    clientConfig:
      service:
        name: shipkeeper-webhook
        namespace: shipkeeper-system
        path: /mutate-pod
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [pods]
    objectSelector:
      matchExpressions:
        - key: app.kubernetes.io/name
          operator: NotIn
          values: [shipkeeper]
    failurePolicy: Ignore
    # A later webhook may add a sidecar.
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 3
---
# The node webhook has its own configuration, because GKE Autopilot refuses any configuration that has a webhook on Nodes.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: shipkeeper-webhooks-nodes
webhooks:
  - name: nodes.shipkeeper.dev
    admissionReviewVersions: [v1]
    clientConfig:
      service:
        name: shipkeeper-webhook
        namespace: shipkeeper-system
        path: /mutate-node
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [nodes]
    failurePolicy: Ignore
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 3
