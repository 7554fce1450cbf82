# Leaves out the webhook on Nodes, which GKE Autopilot refuses. Add it beside config/default.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - patch: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingWebhookConfiguration
      metadata:
        name: shipkeeper-webhooks-nodes
      $patch: delete
