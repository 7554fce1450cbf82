# The hand-written part of the CSV. `make bundle` adds the version, the icon, the examples, the descriptors,
# and the objects of config/default.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: shipkeeper.v0.0.0
  labels:
    app.kubernetes.io/name: shipkeeper
    operatorframework.io/os.linux: supported
  annotations:
    capabilities: Seamless Upgrades
    categories: Integration & Delivery,Application Runtime
    createdAt: "2026-12-25T00:00:00Z" # `make publish` writes the time of the release
    description: Keeps node taints, resource defaults and images current, and gets crash-looping pods running again.
    support: Community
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
    operatorframework.io/suggested-namespace: shipkeeper-system
    operators.operatorframework.io/internal-objects: '["workloadrecords.shipkeeper.dev"]'
spec:
  displayName: Shipkeeper
  maturity: alpha
  minKubeVersion: 1.30.0
  provider:
    name: Shipkeeper
  keywords: [taints, resources, requests, limits, images, rollout, rollback, crashloop, remediation]
  # OLM binds cluster roles in every mode, so a narrower one would confine nothing.
  installModes:
  - {type: OwnNamespace, supported: false}
  - {type: SingleNamespace, supported: false}
  - {type: MultiNamespace, supported: false}
  - {type: AllNamespaces, supported: true}
  customresourcedefinitions:
    owned:
    - name: imagewatches.shipkeeper.dev
      kind: ImageWatch
      version: v1alpha1
      displayName: Image Watch
      resources:
      - {kind: Deployment, version: v1}
      - {kind: StatefulSet, version: v1}
      - {kind: DaemonSet, version: v1}
      - {kind: CronJob, version: v1}
      - {kind: Pod, version: v1}
    - name: crashlooppolicies.shipkeeper.dev
      kind: CrashLoopPolicy
      version: v1alpha1
      displayName: Crash Loop Policy
      resources:
      - {kind: Pod, version: v1}
    - name: resourcedefaultpolicies.shipkeeper.dev
      kind: ResourceDefaultPolicy
      version: v1alpha1
      displayName: Resource Default Policy
      resources:
      - {kind: Pod, version: v1}
      - {kind: Deployment, version: v1}
      - {kind: StatefulSet, version: v1}
      - {kind: DaemonSet, version: v1}
      - {kind: CronJob, version: v1}
    - name: taintpolicies.shipkeeper.dev
      kind: TaintPolicy
      version: v1alpha1
      displayName: Taint Policy
      resources:
      - {kind: Node, version: v1}
    - name: workloadrecords.shipkeeper.dev
      kind: WorkloadRecord
      version: v1alpha1
      displayName: Workload Record
      resources:
      - {kind: Pod, version: v1}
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
