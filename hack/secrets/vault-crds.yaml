# Stand-ins for Vault Secrets Operator's CRDs, whose Go module is not available to every build. They have the real names, version and
# status subresource, and no schema. A test therefore cannot tell whether the real CRD has a field that it uses.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: vaultstaticsecrets.secrets.hashicorp.com}
spec:
  group: secrets.hashicorp.com
  scope: Namespaced
  names: {kind: VaultStaticSecret, plural: vaultstaticsecrets}
  versions:
  - {name: v1beta1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: vaultdynamicsecrets.secrets.hashicorp.com}
spec:
  group: secrets.hashicorp.com
  scope: Namespaced
  names: {kind: VaultDynamicSecret, plural: vaultdynamicsecrets}
  versions:
  - {name: v1beta1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: vaultpkisecrets.secrets.hashicorp.com}
spec:
  group: secrets.hashicorp.com
  scope: Namespaced
  names: {kind: VaultPKISecret, plural: vaultpkisecrets}
  versions:
  - {name: v1beta1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
