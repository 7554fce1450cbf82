image: registry.example/shipkeeper-bundle:v0.2.0
name: shipkeeper.v0.2.0
package: shipkeeper
properties:
- type: olm.package
  value:
    packageName: shipkeeper
    version: 0.2.0
- type: olm.gvk
  value:
    group: shipkeeper.dev
    kind: ImageWatch
    version: v1alpha1
- type: olm.gvk
  value:
    group: shipkeeper.dev
    kind: CrashLoopPolicy
    version: v1alpha1
- type: olm.gvk
  value:
    group: shipkeeper.dev
    kind: ResourceDefaultPolicy
    version: v1alpha1
- type: olm.gvk
  value:
    group: shipkeeper.dev
    kind: TaintPolicy
    version: v1alpha1
- type: olm.gvk
  value:
    group: shipkeeper.dev
    kind: WorkloadRecord
    version: v1alpha1
- type: olm.csv.metadata
  value:
    annotations:
      alm-examples: |-
        [
          {
            "apiVersion": "shipkeeper.dev/v1alpha1",
            "kind": "CrashLoopPolicy",
            "metadata": {
              "name": "cure-crash-loops"
            },
            "spec": {
              "backoff": "1m",
              "maxAttempts": 3,
              "placement": "AnotherNode",
              "removal": "Evict",
              "restartThreshold": 5,
              "stableAfter": "10m",
              "workloads": {
                "podSelector": {
                  "matchLabels": {
                    "shipkeeper.dev/sample": "crashloop"
                  }
                }
              }
            }
          },
          {
            "apiVersion": "shipkeeper.dev/v1alpha1",
            "kind": "ImageWatch",
            "metadata": {
              "name": "follow-tags"
            },
            "spec": {
              "images": [
                {
                  "repository": "redis",
                  "semver": "~7.4"
                },
                {
                  "tags": [
                    "latest",
                    "dev*"
                  ]
                }
              ],
              "interval": "5m",
              "maxConcurrent": 2,
              "rollback": {
                "policy": "Automatic",
                "timeout": "10m"
              },
              "workloads": {
                "podSelector": {
                  "matchLabels": {
                    "example.com/follow-images": "true"
                  }
                }
              }
            }
          },
          {
            "apiVersion": "shipkeeper.dev/v1alpha1",
            "kind": "ResourceDefaultPolicy",
            "metadata": {
              "name": "sample"
            },
            "spec": {
              "containers": [
                {
                  "names": [
                    "istio-proxy"
                  ],
                  "requests": {
                    "cpu": "10m",
                    "memory": "64Mi"
                  }
                },
                {
                  "limits": {
                    "memory": "512Mi"
                  },
                  "requests": {
                    "cpu": "100m",
                    "memory": "128Mi"
                  }
                }
              ],
              "mode": "Preview"
            }
          },
          {
            "apiVersion": "shipkeeper.dev/v1alpha1",
            "kind": "TaintPolicy",
            "metadata": {
              "name": "dedicated-gpu"
            },
            "spec": {
              "deletionPolicy": "Remove",
              "mode": "Enforce",
              "nodes": {
                "selector": {
                  "matchLabels": {
                    "example.com/dedicated": "gpu"
                  }
                }
              },
              "taints": [
                {
                  "effect": "NoSchedule",
                  "key": "example.com/dedicated",
                  "value": "gpu"
                }
              ]
            }
          },
          {
            "apiVersion": "shipkeeper.dev/v1alpha1",
            "kind": "WorkloadRecord",
            "metadata": {
              "name": "written-by-the-operator"
            },
            "spec": {
              "format": 1
            }
          }
        ]
      capabilities: Seamless Upgrades
      categories: Integration & Delivery,Application Runtime
      containerImage: registry.example/shipkeeper:v0.2.0
      createdAt: "2026-12-25T00:00:00Z"
      description: Keeps node taints, resource defaults and images current, and gets
        crash-looping pods running again.
      features.operators.openshift.io/cnf: "false"
      features.operators.openshift.io/cni: "false"
      features.operators.openshift.io/csi: "false"
      features.operators.openshift.io/disconnected: "true"
      features.operators.openshift.io/fips-compliant: "false"
      features.operators.openshift.io/proxy-aware: "true"
      features.operators.openshift.io/tls-profiles: "false"
      features.operators.openshift.io/token-auth-aws: "false"
      features.operators.openshift.io/token-auth-azure: "false"
      features.operators.openshift.io/token-auth-gcp: "false"
      olm.skipRange: <0.2.0
      operatorframework.io/suggested-namespace: shipkeeper-system
      operators.operatorframework.io/internal-objects: '["workloadrecords.shipkeeper.dev"]'
      support: Community
    crdDescriptions:
      owned:
      - description: ImageWatch rolls out a workload when its image's tag points to
          a new digest, and rolls it back if the new image is bad.
        displayName: Image Watch
        kind: ImageWatch
        name: imagewatches.shipkeeper.dev
        resources:
        - kind: Deployment
          name: ""
          version: v1
        - kind: StatefulSet
          name: ""
          version: v1
        - kind: DaemonSet
          name: ""
          version: v1
        - kind: CronJob
          name: ""
          version: v1
        - kind: Pod
          name: ""
          version: v1
        version: v1alpha1
      - description: CrashLoopPolicy gets crash-looping pods running again. It can
          renew their Secrets, replace them, and move them to another node.
        displayName: Crash Loop Policy
        kind: CrashLoopPolicy
        name: crashlooppolicies.shipkeeper.dev
        resources:
        - kind: Pod
          name: ""
          version: v1
        version: v1alpha1
      - description: ResourceDefaultPolicy gives containers the requests and limits
          that their authors left out.
        displayName: Resource Default Policy
        kind: ResourceDefaultPolicy
        name: resourcedefaultpolicies.shipkeeper.dev
        resources:
        - kind: Pod
          name: ""
          version: v1
        - kind: Deployment
          name: ""
          version: v1
        - kind: StatefulSet
          name: ""
          version: v1
        - kind: DaemonSet
          name: ""
          version: v1
        - kind: CronJob
          name: ""
          version: v1
        version: v1alpha1
      - description: TaintPolicy keeps taints on nodes. It takes effect only in an
          admin namespace.
        displayName: Taint Policy
        kind: TaintPolicy
        name: taintpolicies.shipkeeper.dev
        resources:
        - kind: Node
          name: ""
          version: v1
        version: v1alpha1
      - description: 'WorkloadRecord holds the state that the operator stores for
          one workload. It is internal: do not create or edit one by hand.'
        displayName: Workload Record
        kind: WorkloadRecord
        name: workloadrecords.shipkeeper.dev
        resources:
        - kind: Pod
          name: ""
          version: v1
        version: v1alpha1
    description: |
      Shipkeeper does four chores that cluster owners otherwise do by hand. It does nothing until you create a policy.

      | Kind | What it does |
      |---|---|
      | `ImageWatch` | Rolls a workload when its image's tag moves, and rolls it back if the new image is bad |
      | `CrashLoopPolicy` | Gets a crash-looping pod running again: fresh Secrets, a new pod, another node |
      | `ResourceDefaultPolicy` | Gives containers the requests and limits that their authors left out |
      | `TaintPolicy` | Keeps the right taints on the right nodes |

      It checks that each action worked, caps every disruptive one, and says in each policy's status what it did and why.

      ## Install

      Install it for all namespaces, into a namespace of its own: `shipkeeper-system` is suggested. Whoever can create
      policies in that namespace can taint nodes and reach workloads everywhere, so do not use a shared one such as
      `operators` or `openshift-operators`. It needs Kubernetes 1.30 (OpenShift 4.17) or later, and no other operator.

      ## Create a policy

      This one reports, for the workloads in the namespace `shop`, which containers would get requests:

      ```yaml
      apiVersion: shipkeeper.dev/v1alpha1
      kind: ResourceDefaultPolicy
      metadata:
        name: defaults
        namespace: shop
      spec:
        mode: Preview
        containers:
        - requests: {cpu: 100m, memory: 128Mi}
      ```

      `kubectl get shipkeeper --all-namespaces` lists every policy with a summary, and `kubectl describe` lists its targets.
      Set `mode: Enforce` to let it act. Anyone with `edit` in a namespace can create the three workload kinds there, and they
      reach that namespace only. A `TaintPolicy` or a `namespaceSelector` counts only in the operator's own namespace.

      ## Configure

      Settings are environment variables in the Subscription's `spec.config.env`.

      | Variable | Meaning |
      |---|---|
      | `WATCH_NAMESPACE` | Comma-separated namespaces to act in. Unset: all |
      | `SHIPKEEPER_ADMIN_NAMESPACES` | Where a `TaintPolicy` or a `namespaceSelector` counts |
      | `SHIPKEEPER_ALLOWED_REGISTRIES` | The only registries that an `ImageWatch` may ask |
      | `HTTPS_PROXY`, `HTTP_PROXY`, `NO_PROXY` | The proxy for registry calls. OpenShift sets them from the cluster's proxy |

      ## Permissions

      It patches nodes and workloads, and evicts or deletes pods. It reads single Secrets by name, for registry credentials,
      and cannot list or write them. Its two mutating webhooks, on new pods and new nodes, never reject a request.

      ## Uninstall

      Delete every `TaintPolicy` first, and wait until its taints are gone: nothing lifts them once the operator is removed.
      Pods can still be created and namespaces deleted afterwards.
    displayName: Shipkeeper
    installModes:
    - supported: false
      type: OwnNamespace
    - supported: false
      type: SingleNamespace
    - supported: false
      type: MultiNamespace
    - supported: true
      type: AllNamespaces
    keywords:
    - taints
    - resources
    - requests
    - limits
    - images
    - rollout
    - rollback
    - crashloop
    - remediation
    labels:
      app.kubernetes.io/name: shipkeeper
      operatorframework.io/arch.amd64: supported
      operatorframework.io/arch.arm64: supported
      operatorframework.io/os.linux: supported
    maturity: alpha
    minKubeVersion: 1.30.0
    provider:
      name: Shipkeeper
relatedImages:
- image: registry.example/shipkeeper-bundle:v0.2.0
  name: bundle
- image: registry.example/shipkeeper:v0.2.0
  name: manager
schema: olm.bundle
