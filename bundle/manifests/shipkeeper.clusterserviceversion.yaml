apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  annotations:
    alm-examples: |-
      [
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
            "labels": {
              "app.kubernetes.io/name": "shipkeeper"
            },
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
  labels:
    app.kubernetes.io/name: shipkeeper
    operatorframework.io/arch.amd64: supported
    operatorframework.io/arch.arm64: supported
    operatorframework.io/os.linux: supported
  name: shipkeeper.v0.2.0
spec:
  apiservicedefinitions: {}
  cleanup:
    enabled: false
  customresourcedefinitions:
    owned:
    - description: ImageWatch rolls a workload when its image's tag moves, and rolls
        it back if the new image is bad.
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
      specDescriptors:
      - description: Images lists the rules. The first one that matches a container's
          image applies.
        displayName: Images
        path: images
      - description: 'Repository is a pattern for the image''s repository. Omitted:
          any.'
        displayName: Repository
        path: images[0].repository
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Semver is a range, such as ~7.4. The image moves to the highest
          tag in it.
        displayName: Semver
        path: images[0].semver
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Tags lists patterns for the tags whose digest to follow.
        displayName: Tags
        path: images[0].tags
      - description: Interval is the time between checks of a tag, at least 5s.
        displayName: Interval
        path: interval
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Mode is Enforce to act, or Preview to report what Enforce would
          do and change nothing.
        displayName: Mode
        path: mode
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Enforce
        - urn:alm:descriptor:com.tectonic.ui:select:Preview
      - description: 'Workloads narrows the choice: every field given must match.
          Omitted: all workloads.'
        displayName: Workloads
        path: workloads
      - description: ExcludeNames lists patterns for names to leave out.
        displayName: Exclude Names
        path: workloads.excludeNames
      - description: 'Kinds lists workload kinds, as Kind or Kind.group: Deployment,
          Rollout.argoproj.io.'
        displayName: Kinds
        path: workloads.kinds
      - description: Names lists patterns for the workload's name, in which * matches
          any run of characters.
        displayName: Names
        path: workloads.names
      - description: OptOutLabel is a label key. A workload or pod that has it, whatever
          its value, is left alone.
        displayName: Opt Out Label
        path: workloads.optOutLabel
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: PodSelector matches the labels of the workload's pods.
        displayName: Pod Selector
        path: workloads.podSelector
      - description: MaxConcurrent is how many rollouts the policy has under way at
          a time.
        displayName: Max Concurrent
        path: maxConcurrent
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: MinAge is how long a tag must have held a new digest before it
          is delivered.
        displayName: Min Age
        path: minAge
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: 'NamespaceSelector chooses namespaces by label, and is allowed
          in admin namespaces only. It never reaches kube-* or openshift-*. Omitted:
          the policy''s own namespace.'
        displayName: Namespace Selector
        path: namespaceSelector
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: 'Priority decides between overlapping policies: a policy in the
          target''s own namespace wins, then the higher priority, then the older policy,
          then the first by name.'
        displayName: Priority
        path: priority
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: RestartAnnotation is the pod template annotation that gets the
          time of each delivery.
        displayName: Restart Annotation
        path: restartAnnotation
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Rollback says what to do when the pods do not become ready on
          a new image.
        displayName: Rollback
        path: rollback
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Policy is Automatic to return to the last good digest, or Never.
        displayName: Policy
        path: rollback.policy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Automatic
        - urn:alm:descriptor:com.tectonic.ui:select:Never
      - description: Timeout is how long the pods have to become ready on a new image.
        displayName: Timeout
        path: rollback.timeout
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Suspend stops the policy from acting. It keeps its targets, and
          undoes nothing.
        displayName: Suspend
        path: suspend
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: 'Windows lists the times at which a rollout may start. They never
          hold back a rollback. Omitted: any time.'
        displayName: Windows
        path: windows
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Duration is how long the window stays open.
        displayName: Duration
        path: windows[0].duration
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Schedule is a five-field cron line for the window's start.
        displayName: Schedule
        path: windows[0].schedule
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: 'TimeZone is an IANA name, such as Europe/Berlin. Omitted: UTC.'
        displayName: Time Zone
        path: windows[0].timeZone
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: WriteTo is Pods to pin each pod as it is created, so that the
          image field still equals Git's, or Template to write tag@digest into the
          image field.
        displayName: Write To
        path: writeTo
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Pods
        - urn:alm:descriptor:com.tectonic.ui:select:Template
        - urn:alm:descriptor:com.tectonic.ui:advanced
      statusDescriptors:
      - description: Conditions holds Ready, Reconciling, Stalled, Degraded and the
          kind's own conditions.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: Matched is how many targets the policy selects, not counting
          those that opted out.
        displayName: Matched
        path: matched
        x-descriptors:
        - urn:alm:descriptor:text
      version: v1alpha1
    - description: 'CrashLoopPolicy gets crash-looping pods running again: fresh secrets,
        a new pod, another node.'
      displayName: Crash Loop Policy
      kind: CrashLoopPolicy
      name: crashlooppolicies.shipkeeper.dev
      resources:
      - kind: Pod
        name: ""
        version: v1
      specDescriptors:
      - description: Mode is Enforce to act, or Preview to report what Enforce would
          do and change nothing.
        displayName: Mode
        path: mode
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Enforce
        - urn:alm:descriptor:com.tectonic.ui:select:Preview
      - description: RestartThreshold is how many restarts, since the container last
          ran for stableAfter, make a loop.
        displayName: Restart Threshold
        path: restartThreshold
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: 'Secrets says how to renew the pod''s Secrets before it is replaced.
          Omitted: Secrets are left alone.'
        displayName: Secrets
        path: secrets
      - description: Recreate names the Secrets that may be deleted for their provider
          to write anew.
        displayName: Recreate
        path: secrets.recreate
      - description: Selector matches the labels of those Secrets. It may not be empty.
        displayName: Selector
        path: secrets.recreate.selector
      - description: Refresh first asks each Secret's operator to sync it again.
        displayName: Refresh
        path: secrets.refresh
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Timeout is how long a provider has to deliver.
        displayName: Timeout
        path: secrets.timeout
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: 'Workloads narrows the choice: every field given must match.
          Omitted: all workloads.'
        displayName: Workloads
        path: workloads
      - description: ExcludeNames lists patterns for names to leave out.
        displayName: Exclude Names
        path: workloads.excludeNames
      - description: 'Kinds lists workload kinds, as Kind or Kind.group: Deployment,
          Rollout.argoproj.io.'
        displayName: Kinds
        path: workloads.kinds
      - description: Names lists patterns for the workload's name, in which * matches
          any run of characters.
        displayName: Names
        path: workloads.names
      - description: OptOutLabel is a label key. A workload or pod that has it, whatever
          its value, is left alone.
        displayName: Opt Out Label
        path: workloads.optOutLabel
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: PodSelector matches the labels of the workload's pods.
        displayName: Pod Selector
        path: workloads.podSelector
      - description: Backoff is the wait after an attempt. It doubles with each failed
          one.
        displayName: Backoff
        path: backoff
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: 'Containers lists patterns for the containers whose restarts
          count. Omitted: all, init containers and sidecars too.'
        displayName: Containers
        path: containers
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: ExtraOwnerKinds lists custom controllers, as Kind.group, that
          are trusted to replace a removed pod.
        displayName: Extra Owner Kinds
        path: extraOwnerKinds
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: MaxAttempts is how many attempts may fail before the pod is left
          for a person to debug.
        displayName: Max Attempts
        path: maxAttempts
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: MaxConcurrent is how many workloads the policy works on at a
          time.
        displayName: Max Concurrent
        path: maxConcurrent
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: 'NamespaceSelector chooses namespaces by label, and is allowed
          in admin namespaces only. It never reaches kube-* or openshift-*. Omitted:
          the policy''s own namespace.'
        displayName: Namespace Selector
        path: namespaceSelector
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Placement is AnotherNode to steer the replacement off the nodes
          where the pod failed, or Anywhere.
        displayName: Placement
        path: placement
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:AnotherNode
        - urn:alm:descriptor:com.tectonic.ui:select:Anywhere
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: 'Priority decides between overlapping policies: a policy in the
          target''s own namespace wins, then the higher priority, then the older policy,
          then the first by name.'
        displayName: Priority
        path: priority
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Removal is Evict to respect disruption budgets, or Delete to
          ignore them.
        displayName: Removal
        path: removal
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Evict
        - urn:alm:descriptor:com.tectonic.ui:select:Delete
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: StableAfter is how long a container must run for its earlier
          restarts to be forgotten.
        displayName: Stable After
        path: stableAfter
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Suspend stops the policy from acting. It keeps its targets, and
          undoes nothing.
        displayName: Suspend
        path: suspend
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
        - urn:alm:descriptor:com.tectonic.ui:advanced
      statusDescriptors:
      - description: Conditions holds Ready, Reconciling, Stalled, Degraded and the
          kind's own conditions.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: Matched is how many targets the policy selects, not counting
          those that opted out.
        displayName: Matched
        path: matched
        x-descriptors:
        - urn:alm:descriptor:text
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
      specDescriptors:
      - description: Containers lists the rules. The first one whose names match a
          container applies to it, alone. Init containers and sidecars count.
        displayName: Containers
        path: containers
      - description: Limits are given to a container that lacks them, unless its request
          is higher.
        displayName: Limits
        path: containers[0].limits
      - description: CPU is in cores, such as 2 or 100m.
        displayName: CPU
        path: containers[0].limits.cpu
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: EphemeralStorage is in bytes, such as 1Gi.
        displayName: Ephemeral storage
        path: containers[0].limits.ephemeral-storage
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Memory is in bytes, such as 128Mi.
        displayName: Memory
        path: containers[0].limits.memory
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: 'Names lists patterns for the container''s name. Omitted: any
          container.'
        displayName: Names
        path: containers[0].names
      - description: Requests are given to a container that has neither that request
          nor that limit.
        displayName: Requests
        path: containers[0].requests
      - description: CPU is in cores, such as 2 or 100m.
        displayName: CPU
        path: containers[0].requests.cpu
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: EphemeralStorage is in bytes, such as 1Gi.
        displayName: Ephemeral storage
        path: containers[0].requests.ephemeral-storage
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Memory is in bytes, such as 128Mi.
        displayName: Memory
        path: containers[0].requests.memory
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Mode is Enforce to act, or Preview to report what Enforce would
          do and change nothing.
        displayName: Mode
        path: mode
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Enforce
        - urn:alm:descriptor:com.tectonic.ui:select:Preview
      - description: 'Workloads narrows the choice: every field given must match.
          Omitted: all workloads.'
        displayName: Workloads
        path: workloads
      - description: ExcludeNames lists patterns for names to leave out.
        displayName: Exclude Names
        path: workloads.excludeNames
      - description: 'Kinds lists workload kinds, as Kind or Kind.group: Deployment,
          Rollout.argoproj.io.'
        displayName: Kinds
        path: workloads.kinds
      - description: Names lists patterns for the workload's name, in which * matches
          any run of characters.
        displayName: Names
        path: workloads.names
      - description: OptOutLabel is a label key. A workload or pod that has it, whatever
          its value, is left alone.
        displayName: Opt Out Label
        path: workloads.optOutLabel
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: PodSelector matches the labels of the workload's pods.
        displayName: Pod Selector
        path: workloads.podSelector
      - description: 'MaxConcurrent is how many rollouts the policy has under way
          at a time, for writeTo: Template.'
        displayName: Max Concurrent
        path: maxConcurrent
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: 'NamespaceSelector chooses namespaces by label, and is allowed
          in admin namespaces only. It never reaches kube-* or openshift-*. Omitted:
          the policy''s own namespace.'
        displayName: Namespace Selector
        path: namespaceSelector
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: 'Priority decides between overlapping policies: a policy in the
          target''s own namespace wins, then the higher priority, then the older policy,
          then the first by name.'
        displayName: Priority
        path: priority
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Suspend stops the policy from acting. It keeps its targets, and
          undoes nothing.
        displayName: Suspend
        path: suspend
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: WriteTo is Pods to fill values in as each pod is created, with
          no rollout and no drift from Git, or Template to write them into the workload's
          pod template.
        displayName: Write To
        path: writeTo
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Pods
        - urn:alm:descriptor:com.tectonic.ui:select:Template
        - urn:alm:descriptor:com.tectonic.ui:advanced
      statusDescriptors:
      - description: Conditions holds Ready, Reconciling, Stalled, Degraded and the
          kind's own conditions.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: Matched is how many targets the policy selects, not counting
          those that opted out.
        displayName: Matched
        path: matched
        x-descriptors:
        - urn:alm:descriptor:text
      version: v1alpha1
    - description: TaintPolicy keeps taints on nodes. It counts in an admin namespace
        only.
      displayName: Taint Policy
      kind: TaintPolicy
      name: taintpolicies.shipkeeper.dev
      resources:
      - kind: Node
        name: ""
        version: v1
      specDescriptors:
      - description: Nodes chooses the nodes. Every field given must match.
        displayName: Nodes
        path: nodes
      - description: Names lists patterns for the node's name, in which * matches
          any run of characters.
        displayName: Names
        path: nodes.names
      - description: Selector matches the node's labels. {} matches every node.
        displayName: Selector
        path: nodes.selector
      - description: Taints lists the taints to keep on those nodes.
        displayName: Taints
        path: taints
      - description: Effect is NoSchedule, PreferNoSchedule or NoExecute. NoExecute
          evicts regardless of disruption budgets.
        displayName: Effect
        path: taints[0].effect
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:NoSchedule
        - urn:alm:descriptor:com.tectonic.ui:select:PreferNoSchedule
        - urn:alm:descriptor:com.tectonic.ui:select:NoExecute
      - description: Key is the taint's key. Keys that Kubernetes or an autoscaler
          manages are refused. For a key under readiness.k8s.io/, give that as keyPrefix
          and the rest here.
        displayName: Key
        path: taints[0].key
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: KeyPrefix is put before the key, which must then have no domain.
          With readiness.k8s.io/, Karpenter expects the taint to leave a new node,
          and launches no other node meanwhile.
        displayName: Key Prefix
        path: taints[0].keyPrefix
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:readiness.k8s.io/
      - description: Value is the taint's value.
        displayName: Value
        path: taints[0].value
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Mode is Enforce to act, or Preview to report what Enforce would
          do and change nothing.
        displayName: Mode
        path: mode
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Enforce
        - urn:alm:descriptor:com.tectonic.ui:select:Preview
      - description: 'When keeps the taints on a node only while any entry holds.
          Omitted: always.'
        displayName: When
        path: when
      - description: Condition holds while a condition of the node has one of the
          given statuses.
        displayName: Condition
        path: when[0].condition
      - description: Statuses lists "True", "False" or "Unknown", in quotes. A condition
          that the node lacks is Unknown.
        displayName: Statuses
        path: when[0].condition.statuses
      - description: Type is the condition's type, such as KernelDeadlock.
        displayName: Type
        path: when[0].condition.type
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: DaemonSetNotReady holds while a DaemonSet that targets the node
          has no ready pod there.
        displayName: Daemon Set Not Ready
        path: when[0].daemonSetNotReady
      - description: Name is the DaemonSet's name.
        displayName: Name
        path: when[0].daemonSetNotReady.name
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Namespace is the DaemonSet's namespace.
        displayName: Namespace
        path: when[0].daemonSetNotReady.namespace
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: For is how long a change must last before the taints follow it,
          in either direction.
        displayName: For
        path: when[0].for
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: DeletionPolicy is Remove to lift the taints when the policy is
          deleted, or Keep to leave them, unowned.
        displayName: Deletion Policy
        path: deletionPolicy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Remove
        - urn:alm:descriptor:com.tectonic.ui:select:Keep
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: ExistingTaints is Respect to leave alone a taint of the same
          key and effect that someone else set, or Adopt to take it over. A Startup
          gate always adopts.
        displayName: Existing Taints
        path: existingTaints
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Respect
        - urn:alm:descriptor:com.tectonic.ui:select:Adopt
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: 'Lifecycle is Continuous to follow a node for ever, or Startup
          for a gate on joining nodes: once lifted from a node, it is never added
          there again.'
        displayName: Lifecycle
        path: lifecycle
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Continuous
        - urn:alm:descriptor:com.tectonic.ui:select:Startup
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: MaxNoExecuteNodes is a number, or a share of all nodes rounded
          up. While more nodes than this call for a NoExecute taint, from this policy
          and the others together, this policy gives one to no further node.
        displayName: Max No Execute Nodes
        path: maxNoExecuteNodes
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: 'MaxTaintedNodes is a number, or a share of the selected nodes
          rounded up. While more nodes than this call for the taints, no further node
          gets them. Omitted: no cap.'
        displayName: Max Tainted Nodes
        path: maxTaintedNodes
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: 'Priority decides between overlapping policies: a policy in the
          target''s own namespace wins, then the higher priority, then the older policy,
          then the first by name.'
        displayName: Priority
        path: priority
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Suspend stops the policy from acting. It keeps its targets, and
          undoes nothing.
        displayName: Suspend
        path: suspend
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
        - urn:alm:descriptor:com.tectonic.ui:advanced
      statusDescriptors:
      - description: Conditions holds Ready, Reconciling, Stalled, Degraded and the
          kind's own conditions.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: Matched is how many targets the policy selects, not counting
          those that opted out.
        displayName: Matched
        path: matched
        x-descriptors:
        - urn:alm:descriptor:text
      version: v1alpha1
    - description: 'WorkloadRecord is the operator''s memory of one workload. It is
        internal: nobody writes one by hand.'
      displayName: Workload Record
      kind: WorkloadRecord
      name: workloadrecords.shipkeeper.dev
      resources:
      - kind: Pod
        name: ""
        version: v1
      specDescriptors:
      - description: Format is the version of this record's layout.
        displayName: Format
        path: format
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: CrashLoop is what a CrashLoopPolicy remembers.
        displayName: Crash Loop
        path: crashLoop
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Attempt is the attempt under way.
        displayName: Attempt
        path: crashLoop.attempt
      - description: Phase is how far the attempt has come.
        displayName: Phase
        path: crashLoop.attempt.phase
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Renewing
        - urn:alm:descriptor:com.tectonic.ui:select:Due
        - urn:alm:descriptor:com.tectonic.ui:select:Removing
        - urn:alm:descriptor:com.tectonic.ui:select:Replacing
        - urn:alm:descriptor:com.tectonic.ui:select:Watching
      - description: PodUID identifies the looping pod.
        displayName: Pod UID
        path: crashLoop.attempt.podUID
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Policy is the namespace and name of the policy whose maxConcurrent
          the attempt counts against.
        displayName: Policy
        path: crashLoop.attempt.policy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Avoid lists the nodes that the replacement is kept off.
        displayName: Avoid
        path: crashLoop.attempt.avoid
      - description: 'Blocked says why the attempt could not go on: a refused removal,
          a lasting error or a late replacement. A blocked attempt does not count
          against maxConcurrent.'
        displayName: Blocked
        path: crashLoop.attempt.blocked
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Secrets is the progress of renewing the pod's Secrets.
        displayName: Secrets
        path: crashLoop.attempt.secrets
      - description: Secrets has an entry for each Secret that the pod uses.
        displayName: Secrets
        path: crashLoop.attempt.secrets.secrets
      - description: Name is the Secret's name, in the workload's namespace.
        displayName: Name
        path: crashLoop.attempt.secrets.secrets[0].name
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Phase is how far the renewal has come.
        displayName: Phase
        path: crashLoop.attempt.secrets.secrets[0].phase
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Refresh
        - urn:alm:descriptor:com.tectonic.ui:select:Refreshing
        - urn:alm:descriptor:com.tectonic.ui:select:Recreate
        - urn:alm:descriptor:com.tectonic.ui:select:Recreating
        - urn:alm:descriptor:com.tectonic.ui:select:Done
      - description: Since is when the phase began.
        displayName: Since
        path: crashLoop.attempt.secrets.secrets[0].since
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Digest stands for the Secret as it was before the action. It
          is of no use without access to the Secret.
        displayName: Digest
        path: crashLoop.attempt.secrets.secrets[0].digest
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Message says how the renewal ended.
        displayName: Message
        path: crashLoop.attempt.secrets.secrets[0].message
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Vacancy tells the replacement from the pods that were there before.
        displayName: Vacancy
        path: crashLoop.attempt.vacancy
      - description: Newest is when the workload's newest pod was created, by the
          API server's clock.
        displayName: Newest
        path: crashLoop.attempt.vacancy.newest
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Since is when the pod was removed.
        displayName: Since
        path: crashLoop.attempt.vacancy.since
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: 'Name is the name that the replacement must have: a StatefulSet
          reuses it.'
        displayName: Name
        path: crashLoop.attempt.vacancy.name
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: NewestPods lists the pods that were created in that second.
        displayName: Newest Pods
        path: crashLoop.attempt.vacancy.newestPods
      - description: 'Node is the node that the replacement must run on: a DaemonSet''s
          pod belongs to it.'
        displayName: Node
        path: crashLoop.attempt.vacancy.node
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Replicas is how many pods the workload wanted.
        displayName: Replicas
        path: crashLoop.attempt.vacancy.replicas
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: FailedAttempts counts the attempts that did not end in a stable
          pod.
        displayName: Failed Attempts
        path: crashLoop.failedAttempts
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: FailedNodes lists the nodes where a pod looped, the latest last.
        displayName: Failed Nodes
        path: crashLoop.failedNodes
      - description: Inputs stands for the data of the pod's Secrets and ConfigMaps
          since the policy gave up.
        displayName: Inputs
        path: crashLoop.inputs
      - description: Kind is Secret or ConfigMap.
        displayName: Kind
        path: crashLoop.inputs[0].kind
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Secret
        - urn:alm:descriptor:com.tectonic.ui:select:ConfigMap
      - description: Name is the object's name, in the workload's namespace.
        displayName: Name
        path: crashLoop.inputs[0].name
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Digest stands for the data. It is of no use without access to
          the object, and empty while a renewal is under way and for a Secret that
          the Secrets Store CSI driver writes.
        displayName: Digest
        path: crashLoop.inputs[0].digest
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Renewal stands for the last renewal that Shipkeeper asked of
          the Secret's provider.
        displayName: Renewal
        path: crashLoop.inputs[0].renewal
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: LastAttemptEnd is when the back-off began.
        displayName: Last Attempt End
        path: crashLoop.lastAttemptEnd
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: LastCrash is the crash that began or ended the latest attempt.
        displayName: Last Crash
        path: crashLoop.lastCrash
      - description: Container is the container's name.
        displayName: Container
        path: crashLoop.lastCrash.container
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: ExitCode is the container's exit code.
        displayName: Exit Code
        path: crashLoop.lastCrash.exitCode
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Pod is the pod's name.
        displayName: Pod
        path: crashLoop.lastCrash.pod
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Node is where the pod ran.
        displayName: Node
        path: crashLoop.lastCrash.node
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Reason is the kubelet's word for the exit, such as Error or OOMKilled.
        displayName: Reason
        path: crashLoop.lastCrash.reason
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: OneMore allows an attempt beyond maxAttempts, because a Secret
          or ConfigMap changed.
        displayName: One More
        path: crashLoop.oneMore
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: QuietSince is when the last pod with recent restarts went away
          or became stable.
        displayName: Quiet Since
        path: crashLoop.quietSince
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: RecoveredAt is when the workload was seen to be cured.
        displayName: Recovered At
        path: crashLoop.recoveredAt
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: RetryToken stands for the last values of the retry annotations.
        displayName: Retry Token
        path: crashLoop.retryToken
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: SteeringMissed is true if the latest pod that should have been
          steered was not.
        displayName: Steering Missed
        path: crashLoop.steeringMissed
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: TemplateHash stands for the pod template that the counts belong
          to.
        displayName: Template Hash
        path: crashLoop.templateHash
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Images is what an ImageWatch remembers.
        displayName: Images
        path: images
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: FailedReplacements counts the pods in a row that were removed
          for missing admission, to no avail.
        displayName: Failed Replacements
        path: images.failedReplacements
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Generation is the workload's after the last write to its template.
          An older copy of the workload is not believed.
        displayName: Generation
        path: images.generation
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Images has an entry for each image that is followed.
        displayName: Images
        path: images.images
      - description: Image is the image as its author wrote it.
        displayName: Image
        path: images.images[0].image
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Good is the last build on which a pod was ready.
        displayName: Good
        path: images.images[0].good
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: GoodNodes lists nodes that ran the workload when the last delivery
          began, and so have a copy of Good.
        displayName: Good Nodes
        path: images.images[0].goodNodes
      - description: Hold keeps Target from being delivered, until the tag moves.
        displayName: Hold
        path: images.images[0].hold
      - description: Since is when the hold began.
        displayName: Since
        path: images.images[0].hold.since
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: State is what status shows.
        displayName: State
        path: images.images[0].hold.state
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: BlocksFor names the policy, as namespace/name, whose other workloads
          must not get the build either.
        displayName: Blocks For
        path: images.images[0].hold.blocksFor
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Companion is true if the build failed together with others. The
          hold then ends when any of their tags moves.
        displayName: Companion
        path: images.images[0].hold.companion
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Message is what status says.
        displayName: Message
        path: images.images[0].hold.message
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Source is the record of the workload in which the build failed,
          if that is another.
        displayName: Source
        path: images.images[0].hold.source
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Pin is the build that the template named when it was last seen.
          Any other is someone else's doing.
        displayName: Pin
        path: images.images[0].pin
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Pruned lists the builds that the registry no longer has.
        displayName: Pruned
        path: images.images[0].pruned
      - description: Build is the image with its digest.
        displayName: Build
        path: images.images[0].pruned[0].build
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Since is when the entry was made.
        displayName: Since
        path: images.images[0].pruned[0].since
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Revision is the hash that a controller labels a revision's pods
          with. A CronJob's have none.
        displayName: Revision
        path: images.images[0].pruned[0].revision
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Reached is when all pods were found to run Target.
        displayName: Reached
        path: images.images[0].reached
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Released is when a hold was last lifted without the tag having
          moved.
        displayName: Released
        path: images.images[0].released
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Retry stands for the last shipkeeper.dev/retry annotations that
          were seen.
        displayName: Retry
        path: images.images[0].retry
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Revisions lists the build of each revision that has no pin, the
          oldest first.
        displayName: Revisions
        path: images.images[0].revisions
      - description: Build is the image with its digest.
        displayName: Build
        path: images.images[0].revisions[0].build
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Since is when the entry was made.
        displayName: Since
        path: images.images[0].revisions[0].since
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Revision is the hash that a controller labels a revision's pods
          with. A CronJob's have none.
        displayName: Revision
        path: images.images[0].revisions[0].revision
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Since is when the tag was first seen at Target.
        displayName: Since
        path: images.images[0].since
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Target is the build that the tag named when it was last checked.
        displayName: Target
        path: images.images[0].target
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Templates lists the hashes of the workload's last templates,
          the oldest first. A return to one is an undo.
        displayName: Templates
        path: images.images[0].templates
      - description: Unfollowed is when the last policy stopped following the image.
          The entry stays while the tag is not safe to run.
        displayName: Unfollowed
        path: images.images[0].unfollowed
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: JudgingUntil is set while a rollout is being judged. Until then,
          no CrashLoopPolicy removes its pods.
        displayName: Judging Until
        path: images.judgingUntil
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Probation is the last delivery, for as long as a crash loop still
          takes it back. It holds no slot.
        displayName: Probation
        path: images.probation
      - description: Phase is Delivering, RollingBack, or Replacing for a pod that
          missed admission.
        displayName: Phase
        path: images.probation.phase
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Policy is the ImageWatch, as namespace/name.
        displayName: Policy
        path: images.probation.policy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Since is when the phase began.
        displayName: Since
        path: images.probation.since
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Applied is when the template was seen to hold the changes.
        displayName: Applied
        path: images.probation.applied
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Changes lists the pins to write.
        displayName: Changes
        path: images.probation.changes
      - description: Image is the image as its author wrote it.
        displayName: Image
        path: images.probation.changes[0].image
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: From is the pin before the delivery.
        displayName: From
        path: images.probation.changes[0].from
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: FromLabels is how From was stored, so that a rollback restores
          the very same template.
        displayName: From Labels
        path: images.probation.changes[0].fromLabels
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Kept is true if To is the build that the pods run already.
        displayName: Kept
        path: images.probation.changes[0].kept
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: To is the pin to write.
        displayName: To
        path: images.probation.changes[0].to
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: ToLabels is how to store To.
        displayName: To Labels
        path: images.probation.changes[0].toLabels
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Edited is true once someone else has changed the template's settings
          during the rollout.
        displayName: Edited
        path: images.probation.edited
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: PausedSince is set while the rollout waits for a person to resume
          or promote it.
        displayName: Paused Since
        path: images.probation.pausedSince
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Pod is the pod that is being replaced.
        displayName: Pod
        path: images.probation.pod
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: PreviousStamp is the value that a rollback restores.
        displayName: Previous Stamp
        path: images.probation.previousStamp
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Ready is how many new pods were ready when the time last ran
          out. More since then earn more time.
        displayName: Ready
        path: images.probation.ready
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Repeated is true for the second and last try at a delivery.
        displayName: Repeated
        path: images.probation.repeated
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Resources is the hash of that template's requests and limits.
        displayName: Resources
        path: images.probation.resources
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Settings is the hash of that template without its pins, restart
          annotations and resources.
        displayName: Settings
        path: images.probation.settings
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: SlotReleased is true while a paused or stalled rollout does not
          count against maxConcurrent.
        displayName: Slot Released
        path: images.probation.slotReleased
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Stalled is true while the rollout makes no progress. Pods that
          it makes later are still judged.
        displayName: Stalled
        path: images.probation.stalled
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Stamp is the value to give the restart annotation. Empty removes
          it.
        displayName: Stamp
        path: images.probation.stamp
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Template is the hash of the template at that time.
        displayName: Template
        path: images.probation.template
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: WasHealthy is true if nothing but the new images can be the cause
          of a failure.
        displayName: Was Healthy
        path: images.probation.wasHealthy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Rollout is the action under way. It holds one of its policy's
          slots, unless it has released it.
        displayName: Rollout
        path: images.rollout
      - description: Phase is Delivering, RollingBack, or Replacing for a pod that
          missed admission.
        displayName: Phase
        path: images.rollout.phase
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Policy is the ImageWatch, as namespace/name.
        displayName: Policy
        path: images.rollout.policy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Since is when the phase began.
        displayName: Since
        path: images.rollout.since
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Applied is when the template was seen to hold the changes.
        displayName: Applied
        path: images.rollout.applied
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Changes lists the pins to write.
        displayName: Changes
        path: images.rollout.changes
      - description: Image is the image as its author wrote it.
        displayName: Image
        path: images.rollout.changes[0].image
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: From is the pin before the delivery.
        displayName: From
        path: images.rollout.changes[0].from
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: FromLabels is how From was stored, so that a rollback restores
          the very same template.
        displayName: From Labels
        path: images.rollout.changes[0].fromLabels
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Kept is true if To is the build that the pods run already.
        displayName: Kept
        path: images.rollout.changes[0].kept
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: To is the pin to write.
        displayName: To
        path: images.rollout.changes[0].to
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: ToLabels is how to store To.
        displayName: To Labels
        path: images.rollout.changes[0].toLabels
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Edited is true once someone else has changed the template's settings
          during the rollout.
        displayName: Edited
        path: images.rollout.edited
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: PausedSince is set while the rollout waits for a person to resume
          or promote it.
        displayName: Paused Since
        path: images.rollout.pausedSince
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Pod is the pod that is being replaced.
        displayName: Pod
        path: images.rollout.pod
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: PreviousStamp is the value that a rollback restores.
        displayName: Previous Stamp
        path: images.rollout.previousStamp
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Ready is how many new pods were ready when the time last ran
          out. More since then earn more time.
        displayName: Ready
        path: images.rollout.ready
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Repeated is true for the second and last try at a delivery.
        displayName: Repeated
        path: images.rollout.repeated
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Resources is the hash of that template's requests and limits.
        displayName: Resources
        path: images.rollout.resources
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Settings is the hash of that template without its pins, restart
          annotations and resources.
        displayName: Settings
        path: images.rollout.settings
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: SlotReleased is true while a paused or stalled rollout does not
          count against maxConcurrent.
        displayName: Slot Released
        path: images.rollout.slotReleased
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Stalled is true while the rollout makes no progress. Pods that
          it makes later are still judged.
        displayName: Stalled
        path: images.rollout.stalled
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Stamp is the value to give the restart annotation. Empty removes
          it.
        displayName: Stamp
        path: images.rollout.stamp
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Template is the hash of the template at that time.
        displayName: Template
        path: images.rollout.template
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: WasHealthy is true if nothing but the new images can be the cause
          of a failure.
        displayName: Was Healthy
        path: images.rollout.wasHealthy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Written is when that write was made.
        displayName: Written
        path: images.written
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Resources is what a ResourceDefaultPolicy remembers.
        displayName: Resources
        path: resources
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Fingerprint stands for the policies' rules at the last write.
        displayName: Fingerprint
        path: resources.fingerprint
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Generation is the workload's generation before the last write.
        displayName: Generation
        path: resources.generation
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: PatchedAt is the time of the last write.
        displayName: Patched At
        path: resources.patchedAt
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Patches counts the recent writes of the same defaults. More than
          one means that something undid them.
        displayName: Patches
        path: resources.patches
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Defaults lists the values of the recent writes, in the form of
          the annotation shipkeeper.dev/defaulted, which an apply may remove.
        displayName: Defaults
        path: resources.defaults
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Retry stands for the shipkeeper.dev/retry annotations that have
          been seen.
        displayName: Retry
        path: resources.retry
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Slot names the policy, as namespace/name, whose maxConcurrent
          the write counts against until its rollout has finished.
        displayName: Slot
        path: resources.slot
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Written is false while the last write is counted and not known
          to have been made. Release 0.1.0 did not set it.
        displayName: Written
        path: resources.written
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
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
  icon:
  - base64data: PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciIHZpZXdCb3g9IjAgMCAxMjggMTI4Ij4KICA8dGl0bGU+U2hpcGtlZXBlcjwvdGl0bGU+CiAgPHJlY3Qgd2lkdGg9IjEyOCIgaGVpZ2h0PSIxMjgiIHJ4PSIyNCIgZmlsbD0iIzEyMzU1YiIvPgogIDxwYXRoIGQ9Ik02NCAzOCAxMCAyNHYyOHptMCAwIDU0LTE0djI4eiIgZmlsbD0iI2ZmZDE2NiIgb3BhY2l0eT0iLjU1Ii8+CiAgPHBhdGggZD0ibTY0IDE0IDE1IDE1SDQ5eiIgZmlsbD0iI2VmNjM1MSIvPgogIDxyZWN0IHg9IjU0IiB5PSIyOSIgd2lkdGg9IjIwIiBoZWlnaHQ9IjE3IiBmaWxsPSIjZmZkMTY2Ii8+CiAgPHBhdGggZD0iTTQ5IDQ2aDMwdjZoLTRsOCA1Mkg0NWw4LTUyaC00eiIgZmlsbD0iI2ZmZiIvPgogIDxwYXRoIGQ9Ik01MS41IDYyaDI1bDEuNyAxMUg0OS44em0tMy40IDIyaDMxLjhsMS43IDExSDQ2LjR6IiBmaWxsPSIjZWY2MzUxIi8+CiAgPHBhdGggZD0iTTE2IDEwNnExMi05IDI0IDB0MjQgMCAyNCAwIDI0IDAiIGZpbGw9Im5vbmUiIHN0cm9rZT0iIzVmYzllOCIgc3Ryb2tlLXdpZHRoPSI3IiBzdHJva2UtbGluZWNhcD0icm91bmQiLz4KPC9zdmc+Cg==
    mediatype: image/svg+xml
  install:
    spec:
      clusterPermissions:
      - rules:
        - apiGroups:
          - ""
          resources:
          - configmaps
          - persistentvolumeclaims
          - persistentvolumes
          - secrets
          - serviceaccounts
          verbs:
          - get
        - apiGroups:
          - ""
          resources:
          - events
          - pods/eviction
          verbs:
          - create
        - apiGroups:
          - ""
          resources:
          - limitranges
          verbs:
          - list
          - watch
        - apiGroups:
          - ""
          resources:
          - namespaces
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - ""
          resources:
          - nodes
          verbs:
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - ""
          resources:
          - pods
          verbs:
          - delete
          - get
          - list
          - watch
        - apiGroups:
          - apps
          resources:
          - daemonsets
          - deployments
          - statefulsets
          verbs:
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - apps
          resources:
          - replicasets
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - argoproj.io
          resources:
          - rollouts
          verbs:
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - argoproj.io
          resources:
          - rollouts/status
          verbs:
          - patch
        - apiGroups:
          - autoscaling.k8s.io
          resources:
          - verticalpodautoscalers
          verbs:
          - list
          - watch
        - apiGroups:
          - batch
          resources:
          - cronjobs
          verbs:
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - batch
          resources:
          - jobs
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - external-secrets.io
          resources:
          - externalsecrets
          verbs:
          - list
          - patch
        - apiGroups:
          - policy
          resources:
          - poddisruptionbudgets
          verbs:
          - list
        - apiGroups:
          - secrets-store.csi.x-k8s.io
          resources:
          - secretproviderclasses
          verbs:
          - get
          - list
        - apiGroups:
          - secrets-store.csi.x-k8s.io
          resources:
          - secretproviderclasspodstatuses
          verbs:
          - get
        - apiGroups:
          - secrets.hashicorp.com
          resources:
          - vaultdynamicsecrets
          - vaultpkisecrets
          verbs:
          - list
        - apiGroups:
          - secrets.hashicorp.com
          resources:
          - vaultstaticsecrets
          verbs:
          - list
          - patch
        - apiGroups:
          - shipkeeper.dev
          resources:
          - crashlooppolicies
          - imagewatches
          - resourcedefaultpolicies
          - taintpolicies
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - shipkeeper.dev
          resources:
          - crashlooppolicies/status
          - imagewatches/status
          - resourcedefaultpolicies/status
          - taintpolicies/status
          verbs:
          - patch
        - apiGroups:
          - shipkeeper.dev
          resources:
          - workloadrecords
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - authentication.k8s.io
          resources:
          - tokenreviews
          verbs:
          - create
        - apiGroups:
          - authorization.k8s.io
          resources:
          - subjectaccessreviews
          verbs:
          - create
        serviceAccountName: shipkeeper-controller-manager
      deployments:
      - label:
          app.kubernetes.io/name: shipkeeper
        name: shipkeeper-controller-manager
        spec:
          replicas: 2
          selector:
            matchLabels:
              app.kubernetes.io/name: shipkeeper
          strategy: {}
          template:
            metadata:
              labels:
                app.kubernetes.io/name: shipkeeper
            spec:
              containers:
              - command:
                - /manager
                env:
                - name: POD_NAMESPACE
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.namespace
                - name: SHIPKEEPER_MEMORY_LIMIT
                  valueFrom:
                    resourceFieldRef:
                      divisor: "0"
                      resource: limits.memory
                image: registry.example/shipkeeper:v0.2.0
                lifecycle:
                  preStop:
                    sleep:
                      seconds: 2
                livenessProbe:
                  httpGet:
                    path: /healthz
                    port: probes
                  periodSeconds: 20
                  timeoutSeconds: 10
                name: manager
                ports:
                - containerPort: 9443
                  name: webhook
                - containerPort: 8443
                  name: metrics
                - containerPort: 8081
                  name: probes
                readinessProbe:
                  httpGet:
                    path: /readyz
                    port: probes
                  periodSeconds: 2
                  timeoutSeconds: 5
                resources:
                  limits:
                    memory: 768Mi
                  requests:
                    cpu: 100m
                    memory: 128Mi
                securityContext:
                  allowPrivilegeEscalation: false
                  capabilities:
                    drop:
                    - ALL
                  readOnlyRootFilesystem: true
                volumeMounts:
                - mountPath: /etc/pki/tls/certs
                  name: trusted-ca
                  readOnly: true
              enableServiceLinks: false
              nodeSelector:
                kubernetes.io/os: linux
              securityContext:
                runAsNonRoot: true
                seccompProfile:
                  type: RuntimeDefault
              serviceAccountName: shipkeeper-controller-manager
              terminationGracePeriodSeconds: 15
              tolerations:
              - key: shipkeeper.dev/not-ready
                operator: Exists
              - key: readiness.k8s.io/not-ready
                operator: Exists
              - key: startup-taint.cluster-autoscaler.kubernetes.io/not-ready
                operator: Exists
              topologySpreadConstraints:
              - labelSelector:
                  matchLabels:
                    app.kubernetes.io/name: shipkeeper
                matchLabelKeys:
                - pod-template-hash
                maxSkew: 1
                topologyKey: kubernetes.io/hostname
                whenUnsatisfiable: ScheduleAnyway
              volumes:
              - configMap:
                  name: shipkeeper-trusted-ca
                  optional: true
                name: trusted-ca
      permissions:
      - rules:
        - apiGroups:
          - coordination.k8s.io
          resourceNames:
          - shipkeeper
          - shipkeeper-pushes
          resources:
          - leases
          verbs:
          - get
          - update
        - apiGroups:
          - coordination.k8s.io
          resources:
          - leases
          verbs:
          - create
        - apiGroups:
          - ""
          resources:
          - events
          verbs:
          - create
        serviceAccountName: shipkeeper-controller-manager
    strategy: deployment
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
  maturity: alpha
  minKubeVersion: 1.30.0
  provider:
    name: Shipkeeper
  relatedImages:
  - image: registry.example/shipkeeper:v0.2.0
    name: manager
  version: 0.2.0
  webhookdefinitions:
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: shipkeeper-controller-manager
    failurePolicy: Ignore
    generateName: pods.shipkeeper.dev
    objectSelector:
      matchExpressions:
      - key: app.kubernetes.io/name
        operator: NotIn
        values:
        - shipkeeper
    reinvocationPolicy: IfNeeded
    rules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - pods
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 3
    type: MutatingAdmissionWebhook
    webhookPath: /mutate-pod
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: shipkeeper-controller-manager
    failurePolicy: Ignore
    generateName: nodes.shipkeeper.dev
    reinvocationPolicy: IfNeeded
    rules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - nodes
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 3
    type: MutatingAdmissionWebhook
    webhookPath: /mutate-node
