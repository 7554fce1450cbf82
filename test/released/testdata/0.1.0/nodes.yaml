apiVersion: v1
kind: Node
metadata:
  annotations:
    node.alpha.kubernetes.io/ttl: "0"
    volumes.kubernetes.io/controller-managed-attach-detach: "true"
  creationTimestamp: "2026-12-26T09:33:42Z"
  labels:
    beta.kubernetes.io/arch: amd64
    beta.kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: node1
    kubernetes.io/os: linux
  name: node1
  uid: 87cfdd91-89ce-4a88-9fe0-ef9682b8cb1d
spec: {}
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    node.alpha.kubernetes.io/ttl: "0"
    shipkeeper.dev/taints: '{"version":1,"policies":[{"namespace":"e2e-jwn75","name":"gate","uid":"216fe629-a299-4eae-b4d7-04e44eba51a3","generation":1,"deletionPolicy":"Remove","gatePassed":true}]}'
    volumes.kubernetes.io/controller-managed-attach-detach: "true"
  creationTimestamp: "2026-12-26T09:33:42Z"
  labels:
    beta.kubernetes.io/arch: amd64
    beta.kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: node2
    kubernetes.io/os: linux
  name: node2
  uid: 2b3de9de-c12b-4881-a00d-1a95ccd2482c
spec: {}
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    node.alpha.kubernetes.io/ttl: "0"
    shipkeeper.dev/taints: '{"version":1,"policies":[{"namespace":"e2e-jwn75","name":"chore","uid":"55a99e29-6dbd-4f1a-a590-84e3906369e1","generation":1,"deletionPolicy":"Remove","taints":[{"key":"example.com/dedicated","effect":"PreferNoSchedule"}]}]}'
    volumes.kubernetes.io/controller-managed-attach-detach: "true"
  creationTimestamp: "2026-12-26T09:33:42Z"
  labels:
    beta.kubernetes.io/arch: amd64
    beta.kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: node3
    kubernetes.io/os: linux
  name: node3
  uid: 191b2084-a856-423f-95b0-bba797fd9361
spec:
  taints:
  - effect: PreferNoSchedule
    key: example.com/dedicated
