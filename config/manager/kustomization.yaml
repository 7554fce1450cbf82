apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - manager.yaml
  - disruption_budget.yaml
  - metrics_service.yaml
