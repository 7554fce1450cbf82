apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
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
            "logLines": 20,
            "mandatory": false,
            "maxAttempts": 3,
            "memory": {
              "increase": "50%",
              "max": "1Gi"
            },
            "moveStuckAfter": "5m",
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
            "approval": "Automatic",
            "images": [
              {
                "repository": "redis",
                "semver": "~7.4"
              },
              {
                "pattern": "main-[0-9a-f]+-(\\d+)",
                "repository": "registry.example/shop/*"
              },
              {
                "tags": [
                  "latest",
                  "dev*"
                ]
              }
            ],
            "interval": "5m",
            "logLines": 20,
            "mandatory": false,
            "maxConcurrent": 2,
            "rollback": {
              "policy": "Automatic",
              "timeout": "10m",
              "watchFor": "1h"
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
                "measured": {
                  "after": "1h",
                  "max": {
                    "cpu": "2",
                    "memory": "4Gi"
                  },
                  "min": {
                    "cpu": "10m",
                    "memory": "32Mi"
                  }
                },
                "requests": {
                  "cpu": "100m",
                  "memory": "128Mi"
                }
              }
            ],
            "mandatory": false,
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
            "mandatory": false,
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
    operators.operatorframework.io/builder: operator-sdk-v1.42.0
    operators.operatorframework.io/internal-objects: '["workloadrecords.shipkeeper.dev"]'
    operators.operatorframework.io/project_layout: go.kubebuilder.io/v4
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
      specDescriptors:
      - description: Images lists the rules. The first one that matches a container's
          image applies.
        displayName: Images
        path: images
      - description: Pattern is a regular expression for whole tags, such as main-[0-9a-f]+-(\d+),
          in place of tags or semver. The image is updated to the highest tag that
          matches. Tags are ordered by the groups, with digits compared as numbers.
        displayName: Pattern
        path: images[0].pattern
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Repository is a pattern for the image's repository. If omitted,
          any repository matches.
        displayName: Repository
        path: images[0].repository
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Semver is a version range, such as ~7.4. The image is updated
          to the highest tag in the range.
        displayName: Semver
        path: images[0].semver
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Tags lists patterns for the tags whose digest to follow.
        displayName: Tags
        path: images[0].tags
      - description: Verify says whose signature a build needs before it is delivered.
          If omitted, it needs none.
        displayName: Verify
        path: images[0].verify
      - description: Identities lists who may sign with a certificate from Sigstore,
          in place of a key.
        displayName: Identities
        path: images[0].verify.identities
      - description: Issuer is the exact URL of the OIDC issuer, such as https://token.actions.githubusercontent.com.
        displayName: Issuer
        path: images[0].verify.identities[0].issuer
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Subject is a pattern for the signer's e-mail address or workflow
          URL, in which * matches any sequence of characters.
        displayName: Subject
        path: images[0].verify.identities[0].subject
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Keys lists public keys in PEM, as in the file cosign.pub.
        displayName: Keys
        path: images[0].verify.keys
      - description: TrustedRoot says which authorities and logs vouch for the identities.
        displayName: Trusted Root
        path: images[0].verify.trustedRoot
      - description: ConfigMapName names a ConfigMap in the policy's namespace, with
          the key trusted_root.json.
        displayName: Config Map Name
        path: images[0].verify.trustedRoot.configMapName
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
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
      - description: Workloads limits the policy to the workloads that match every
          field given. If omitted, the policy applies to all workloads.
        displayName: Workloads
        path: workloads
      - description: ExcludeNames lists patterns for the names of workloads to exclude.
        displayName: Exclude Names
        path: workloads.excludeNames
      - description: Kinds lists workload kinds as Kind or Kind.group, for example
          Deployment or Rollout.argoproj.io.
        displayName: Kinds
        path: workloads.kinds
      - description: Names lists patterns for the workload's name, in which * matches
          any sequence of characters.
        displayName: Names
        path: workloads.names
      - description: OptOutLabel is a label key. The policy skips a workload or pod
          that has this label, whatever its value.
        displayName: Opt Out Label
        path: workloads.optOutLabel
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: PodSelector matches the labels of the workload's pods.
        displayName: Pod Selector
        path: workloads.podSelector
      - description: After lists the ImageWatches that must each have proven a build
          before it is delivered here. If omitted, the policy follows the registry.
        displayName: After
        path: after
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: HealthyFor is how long each of its workloads that use the repository
          must have been healthy on the build, without a break.
        displayName: Healthy For
        path: after[0].healthyFor
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Name is the name of the ImageWatch.
        displayName: Name
        path: after[0].name
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Namespace is that of the ImageWatch, which must list this policy's
          namespace in shareWith. If omitted, it is this policy's own.
        displayName: Namespace
        path: after[0].namespace
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Approval is Required to deliver only the digests in the annotation
          shipkeeper.dev/approved, on the policy or on the workload.
        displayName: Approval
        path: approval
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Automatic
        - urn:alm:descriptor:com.tectonic.ui:select:Required
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: LogLines is how many of a failing container's last log lines
          are saved before a rollout is taken back. They stay in the workload's namespace,
          where kubectl shipkeeper why shows them. 0 saves none.
        displayName: Log Lines
        path: logLines
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Mandatory makes the policy win over the target's own policies,
          and over shipkeeper.dev/ignore. It is allowed only for a policy in an admin
          namespace.
        displayName: Mandatory
        path: mandatory
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: MaxConcurrent is how many rollouts the policy runs at the same
          time.
        displayName: Max Concurrent
        path: maxConcurrent
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: MinAge is how long ago a digest must have been first seen before
          it is rolled out.
        displayName: Min Age
        path: minAge
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: NamespaceSelector selects namespaces by label. It is allowed
          only for a policy in an admin namespace, and it never selects kube-* or
          openshift-*. If omitted, the policy applies to its own namespace.
        displayName: Namespace Selector
        path: namespaceSelector
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Notify lists the receivers that are told what the policy does.
        displayName: Notify
        path: notify
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Format is Slack, CloudEvents or Alertmanager. Mattermost and
          Google Chat take the Slack format too.
        displayName: Format
        path: notify[0].format
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Slack
        - urn:alm:descriptor:com.tectonic.ui:select:CloudEvents
        - urn:alm:descriptor:com.tectonic.ui:select:Alertmanager
      - description: SecretName names a Secret in the policy's namespace. It has the
          key url, and may have token (a bearer token) and hmacKey.
        displayName: Secret Name
        path: notify[0].secretName
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Severity is Warning for failures, rollbacks and give-ups, or
          Info to add the successes.
        displayName: Severity
        path: notify[0].severity
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Warning
        - urn:alm:descriptor:com.tectonic.ui:select:Info
      - description: Priority decides between policies that select the same target.
          A mandatory policy wins first, then one in the target's own namespace, then
          the one with the higher priority, then the older one, and then the first
          by name.
        displayName: Priority
        path: priority
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: RestartAnnotation is the pod template annotation that is set
          to the time of each rollout.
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
      - description: WatchFor is how long a finished delivery can still fail. If omitted,
          it equals timeout.
        displayName: Watch For
        path: rollback.watchFor
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: ShareWith lists patterns for the namespaces whose policies may
          name this one in after. Its own namespace always may.
        displayName: Share With
        path: shareWith
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Suspend stops the policy from acting. It keeps its targets, and
          undoes nothing.
        displayName: Suspend
        path: suspend
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Windows lists the times at which a rollout may start. A rollback
          does not wait for a window. If omitted, a rollout may start at any time.
        displayName: Windows
        path: windows
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Duration is how long the window stays open.
        displayName: Duration
        path: windows[0].duration
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Schedule is a five-field cron expression that says when the window
          opens.
        displayName: Schedule
        path: windows[0].schedule
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: TimeZone is an IANA time zone name, such as Europe/Berlin. If
          omitted, UTC is used.
        displayName: Time Zone
        path: windows[0].timeZone
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: WriteTo is Pods to pin the digest in each pod as it is created,
          so that the workload's image field still matches Git, or Template to write
          tag@digest into the workload's image field.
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
    - description: CrashLoopPolicy gets crash-looping pods running again. It can renew
        their Secrets, replace them, and move them to another node.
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
      - description: RestartThreshold is the number of restarts at which a container
          counts as crash-looping. Only restarts since the container last ran for
          stableAfter are counted.
        displayName: Restart Threshold
        path: restartThreshold
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Secrets says how to renew the pod's Secrets before the pod is
          replaced. If omitted, Secrets are not changed.
        displayName: Secrets
        path: secrets
      - description: Recreate selects the Secrets that may be deleted, so that their
          provider creates them again.
        displayName: Recreate
        path: secrets.recreate
      - description: Selector matches the labels of the Secrets that may be deleted.
          It must not be empty.
        displayName: Selector
        path: secrets.recreate.selector
      - description: Refresh asks each Secret's provider to sync it again, before
          any Secret is recreated.
        displayName: Refresh
        path: secrets.refresh
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Timeout is how long to wait for a provider to sync or recreate
          a Secret.
        displayName: Timeout
        path: secrets.timeout
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Workloads limits the policy to the workloads that match every
          field given. If omitted, the policy applies to all workloads.
        displayName: Workloads
        path: workloads
      - description: ExcludeNames lists patterns for the names of workloads to exclude.
        displayName: Exclude Names
        path: workloads.excludeNames
      - description: Kinds lists workload kinds as Kind or Kind.group, for example
          Deployment or Rollout.argoproj.io.
        displayName: Kinds
        path: workloads.kinds
      - description: Names lists patterns for the workload's name, in which * matches
          any sequence of characters.
        displayName: Names
        path: workloads.names
      - description: OptOutLabel is a label key. The policy skips a workload or pod
          that has this label, whatever its value.
        displayName: Opt Out Label
        path: workloads.optOutLabel
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: PodSelector matches the labels of the workload's pods.
        displayName: Pod Selector
        path: workloads.podSelector
      - description: Backoff is how long to wait after an attempt. It doubles with
          each failed attempt.
        displayName: Backoff
        path: backoff
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Containers lists name patterns for the containers whose restarts
          are counted. If omitted, all containers are counted, including init containers
          and sidecars.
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
      - description: LogLines is how many of a failing container's last log lines
          are saved before its pod is removed. They stay in the workload's namespace,
          where kubectl shipkeeper why shows them. 0 saves none.
        displayName: Log Lines
        path: logLines
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Mandatory makes the policy win over the target's own policies,
          and over shipkeeper.dev/ignore. It is allowed only for a policy in an admin
          namespace.
        displayName: Mandatory
        path: mandatory
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: MaxAttempts is how many attempts may fail before the policy gives
          up and leaves the pod for a person to debug.
        displayName: Max Attempts
        path: maxAttempts
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: MaxConcurrent is how many workloads the policy remediates at
          the same time.
        displayName: Max Concurrent
        path: maxConcurrent
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Memory lets the replacement of an OOM-killed pod have a higher
          memory limit. The workload's template is not changed. If omitted, no limit
          is raised.
        displayName: Memory
        path: memory
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Max is the highest limit that a container is given.
        displayName: Max
        path: memory.max
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Increase is how much the limit grows each time, from 10% to 400%.
        displayName: Increase
        path: memory.increase
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: MoveStuckAfter is how long a pod may fail to start on its node,
          while the same revision runs on another node, before it is moved. If omitted,
          such a pod is only reported.
        displayName: Move Stuck After
        path: moveStuckAfter
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: NamespaceSelector selects namespaces by label. It is allowed
          only for a policy in an admin namespace, and it never selects kube-* or
          openshift-*. If omitted, the policy applies to its own namespace.
        displayName: Namespace Selector
        path: namespaceSelector
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Notify lists the receivers that are told what the policy does.
        displayName: Notify
        path: notify
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Format is Slack, CloudEvents or Alertmanager. Mattermost and
          Google Chat take the Slack format too.
        displayName: Format
        path: notify[0].format
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Slack
        - urn:alm:descriptor:com.tectonic.ui:select:CloudEvents
        - urn:alm:descriptor:com.tectonic.ui:select:Alertmanager
      - description: SecretName names a Secret in the policy's namespace. It has the
          key url, and may have token (a bearer token) and hmacKey.
        displayName: Secret Name
        path: notify[0].secretName
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Severity is Warning for failures, rollbacks and give-ups, or
          Info to add the successes.
        displayName: Severity
        path: notify[0].severity
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Warning
        - urn:alm:descriptor:com.tectonic.ui:select:Info
      - description: Placement is AnotherNode to keep the replacement pod off the
          nodes where the pod failed, or Anywhere to allow any node.
        displayName: Placement
        path: placement
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:AnotherNode
        - urn:alm:descriptor:com.tectonic.ui:select:Anywhere
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Priority decides between policies that select the same target.
          A mandatory policy wins first, then one in the target's own namespace, then
          the one with the higher priority, then the older one, and then the first
          by name.
        displayName: Priority
        path: priority
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Removal is Evict to respect PodDisruptionBudgets, or Delete to
          ignore them.
        displayName: Removal
        path: removal
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Evict
        - urn:alm:descriptor:com.tectonic.ui:select:Delete
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: StableAfter is how long a container must run before its earlier
          restarts no longer count.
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
      - description: Containers lists the rules. Only the first rule whose names match
          a container applies to it. Init containers and sidecars are included.
        displayName: Containers
        path: containers
      - description: Limits holds the default limits. A container gets one if it has
          no limit for that resource, unless its request is higher than the default,
          or its running pods use more memory than that.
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
      - description: 'Measured takes the default requests from each container''s own
          use over the last week, plus 15%: the 90th percentile of CPU and the peak
          of memory. A default limit rises in proportion. It needs the metrics API
          and writeTo: Pods.'
        displayName: Measured
        path: containers[0].measured
      - description: Max holds the highest requests that measuring may give. Only
          a resource that is named here is measured.
        displayName: Max
        path: containers[0].measured.max
      - description: CPU is in cores, such as 2 or 100m.
        displayName: CPU
        path: containers[0].measured.max.cpu
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Memory is in bytes, such as 128Mi.
        displayName: Memory
        path: containers[0].measured.max.memory
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: After is how long a container must have been measured. Until
          then it gets the fixed defaults.
        displayName: After
        path: containers[0].measured.after
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Min holds the lowest requests that measuring may give.
        displayName: Min
        path: containers[0].measured.min
      - description: CPU is in cores, such as 2 or 100m.
        displayName: CPU
        path: containers[0].measured.min.cpu
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Memory is in bytes, such as 128Mi.
        displayName: Memory
        path: containers[0].measured.min.memory
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Names lists patterns for the container's name. If omitted, any
          container matches.
        displayName: Names
        path: containers[0].names
      - description: Requests holds the default requests. A container gets one if
          it has neither a request nor a limit for that resource.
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
      - description: Workloads limits the policy to the workloads that match every
          field given. If omitted, the policy applies to all workloads.
        displayName: Workloads
        path: workloads
      - description: ExcludeNames lists patterns for the names of workloads to exclude.
        displayName: Exclude Names
        path: workloads.excludeNames
      - description: Kinds lists workload kinds as Kind or Kind.group, for example
          Deployment or Rollout.argoproj.io.
        displayName: Kinds
        path: workloads.kinds
      - description: Names lists patterns for the workload's name, in which * matches
          any sequence of characters.
        displayName: Names
        path: workloads.names
      - description: OptOutLabel is a label key. The policy skips a workload or pod
          that has this label, whatever its value.
        displayName: Opt Out Label
        path: workloads.optOutLabel
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: PodSelector matches the labels of the workload's pods.
        displayName: Pod Selector
        path: workloads.podSelector
      - description: Mandatory makes the policy win over the target's own policies,
          and over shipkeeper.dev/ignore. It is allowed only for a policy in an admin
          namespace.
        displayName: Mandatory
        path: mandatory
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: 'MaxConcurrent is how many rollouts the policy runs at the same
          time. It applies only to writeTo: Template.'
        displayName: Max Concurrent
        path: maxConcurrent
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: NamespaceSelector selects namespaces by label. It is allowed
          only for a policy in an admin namespace, and it never selects kube-* or
          openshift-*. If omitted, the policy applies to its own namespace.
        displayName: Namespace Selector
        path: namespaceSelector
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Notify lists the receivers that are told what the policy does.
        displayName: Notify
        path: notify
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Format is Slack, CloudEvents or Alertmanager. Mattermost and
          Google Chat take the Slack format too.
        displayName: Format
        path: notify[0].format
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Slack
        - urn:alm:descriptor:com.tectonic.ui:select:CloudEvents
        - urn:alm:descriptor:com.tectonic.ui:select:Alertmanager
      - description: SecretName names a Secret in the policy's namespace. It has the
          key url, and may have token (a bearer token) and hmacKey.
        displayName: Secret Name
        path: notify[0].secretName
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Severity is Warning for failures, rollbacks and give-ups, or
          Info to add the successes.
        displayName: Severity
        path: notify[0].severity
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Warning
        - urn:alm:descriptor:com.tectonic.ui:select:Info
      - description: Priority decides between policies that select the same target.
          A mandatory policy wins first, then one in the target's own namespace, then
          the one with the higher priority, then the older one, and then the first
          by name.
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
    - description: TaintPolicy keeps taints on nodes. It takes effect only in an admin
        namespace.
      displayName: Taint Policy
      kind: TaintPolicy
      name: taintpolicies.shipkeeper.dev
      resources:
      - kind: Node
        name: ""
        version: v1
      specDescriptors:
      - description: Nodes selects the nodes. Every field given must match.
        displayName: Nodes
        path: nodes
      - description: Names lists patterns for the node's name, in which * matches
          any sequence of characters.
        displayName: Names
        path: nodes.names
      - description: Selector matches the node's labels. {} matches every node.
        displayName: Selector
        path: nodes.selector
      - description: Taints lists the taints to keep on those nodes.
        displayName: Taints
        path: taints
      - description: Effect is NoSchedule, PreferNoSchedule or NoExecute. NoExecute
          evicts pods regardless of their PodDisruptionBudgets.
        displayName: Effect
        path: taints[0].effect
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:NoSchedule
        - urn:alm:descriptor:com.tectonic.ui:select:PreferNoSchedule
        - urn:alm:descriptor:com.tectonic.ui:select:NoExecute
      - description: Key is the taint's key. Keys that Kubernetes or an autoscaler
          manages are refused. Karpenter expects a taint under readiness.k8s.io/ to
          be removed from a new node, and does not launch another node while it waits.
        displayName: Key
        path: taints[0].key
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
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
      - description: When lists triggers. The taints are on a node only while at least
          one trigger is active for it. If omitted, the taints are always on.
        displayName: When
        path: when
      - description: Condition is active while a condition of the node has one of
          the given statuses.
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
      - description: DaemonSetNotReady is active while a DaemonSet that should run
          on the node has no ready pod there.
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
      - description: For is how long the trigger must stay active before the taints
          are added, and how long it must stay inactive before they are removed.
        displayName: For
        path: when[0].for
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: PodsFailing is active for a node on which several workloads have
          failed although they run well on other nodes. A policy with this trigger
          may not have a NoExecute taint.
        displayName: Pods Failing
        path: when[0].podsFailing
      - description: NamespaceSelector selects the namespaces whose workloads count.
          Whoever can create pods there can make a node look bad. {} selects all namespaces
          but kube-* and openshift-*, which never count.
        displayName: Namespace Selector
        path: when[0].podsFailing.namespaceSelector
      - description: RetestAfter is how long the taints stay before they are lifted
          to let the node prove itself. It doubles each time that they come back.
        displayName: Retest After
        path: when[0].podsFailing.retestAfter
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Within is how recent a failure must be to count, at most 24h.
        displayName: Within
        path: when[0].podsFailing.within
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Workloads is how many workloads must have failed on the node
          with the cause BadNode. Pods that chose their node do not count.
        displayName: Workloads
        path: when[0].podsFailing.workloads
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Window is active during a recurring period.
        displayName: Window
        path: when[0].window
      - description: Duration is how long the window stays open.
        displayName: Duration
        path: when[0].window.duration
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Schedule is a five-field cron expression that says when the window
          opens.
        displayName: Schedule
        path: when[0].window.schedule
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: TimeZone is an IANA time zone name, such as Europe/Berlin. If
          omitted, UTC is used.
        displayName: Time Zone
        path: when[0].window.timeZone
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: DeletionPolicy is Remove to remove the taints when the policy
          is deleted, or Keep to leave them on the nodes without an owner.
        displayName: Deletion Policy
        path: deletionPolicy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Remove
        - urn:alm:descriptor:com.tectonic.ui:select:Keep
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: 'ExistingTaints says what to do if someone else has set a taint
          with the same key and effect: Respect leaves it unchanged, and Adopt takes
          it over. A policy with lifecycle Startup always adopts.'
        displayName: Existing Taints
        path: existingTaints
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Respect
        - urn:alm:descriptor:com.tectonic.ui:select:Adopt
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Lifecycle is Continuous to keep watching a node, or Startup to
          keep pods off a new node until it is ready for them. With Startup, a taint
          that has been removed from a node is never added to it again.
        displayName: Lifecycle
        path: lifecycle
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Continuous
        - urn:alm:descriptor:com.tectonic.ui:select:Startup
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Mandatory makes the policy win over the target's own policies,
          and over shipkeeper.dev/ignore. It is allowed only for a policy in an admin
          namespace.
        displayName: Mandatory
        path: mandatory
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: MaxNoExecuteNodes is a number, or a percentage of all nodes,
          rounded up. While more nodes than this need a NoExecute taint, counting
          this policy and all others together, this policy adds one to no further
          node.
        displayName: Max No Execute Nodes
        path: maxNoExecuteNodes
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: MaxTaintedNodes is a number, or a percentage of the selected
          nodes, rounded up. While more nodes than this need the taints, no further
          node gets them. If omitted, it is 20% for a policy with podsFailing, and
          there is no limit otherwise.
        displayName: Max Tainted Nodes
        path: maxTaintedNodes
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Notify lists the receivers that are told what the policy does.
        displayName: Notify
        path: notify
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Format is Slack, CloudEvents or Alertmanager. Mattermost and
          Google Chat take the Slack format too.
        displayName: Format
        path: notify[0].format
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Slack
        - urn:alm:descriptor:com.tectonic.ui:select:CloudEvents
        - urn:alm:descriptor:com.tectonic.ui:select:Alertmanager
      - description: SecretName names a Secret in the policy's namespace. It has the
          key url, and may have token (a bearer token) and hmacKey.
        displayName: Secret Name
        path: notify[0].secretName
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Severity is Warning for failures, rollbacks and give-ups, or
          Info to add the successes.
        displayName: Severity
        path: notify[0].severity
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Warning
        - urn:alm:descriptor:com.tectonic.ui:select:Info
      - description: Priority decides between policies that select the same target.
          A mandatory policy wins first, then one in the target's own namespace, then
          the one with the higher priority, then the older one, and then the first
          by name.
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
      - description: Until is the time at which the policy ends and its taints are
          lifted, such as "2027-01-10T06:00:00Z". If omitted, it has no end.
        displayName: Until
        path: until
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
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
    - description: 'WorkloadRecord holds the state that the operator stores for one
        workload. It is internal: do not create or edit one by hand.'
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
      - description: CrashLoop is the state that a CrashLoopPolicy stores.
        displayName: Crash Loop
        path: crashLoop
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Attempt is the attempt that is in progress.
        displayName: Attempt
        path: crashLoop.attempt
      - description: Phase is the attempt's current step.
        displayName: Phase
        path: crashLoop.attempt.phase
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Renewing
        - urn:alm:descriptor:com.tectonic.ui:select:Due
        - urn:alm:descriptor:com.tectonic.ui:select:Removing
        - urn:alm:descriptor:com.tectonic.ui:select:Replacing
        - urn:alm:descriptor:com.tectonic.ui:select:Watching
      - description: PodUID identifies the crash-looping pod.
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
      - description: 'Blocked says why the attempt cannot continue: the removal was
          refused, an error persists, or the replacement is late. A blocked attempt
          does not count against maxConcurrent.'
        displayName: Blocked
        path: crashLoop.attempt.blocked
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: RaisesMemory is true if the replacement gets a higher memory
          limit than the removed pod had.
        displayName: Raises Memory
        path: crashLoop.attempt.raisesMemory
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Renewed is true if the attempt dealt with Secrets. A healthy
          replacement then says nothing about the node.
        displayName: Renewed
        path: crashLoop.attempt.renewed
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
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
      - description: Phase is the renewal's current step.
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
      - description: Digest is a hash of the Secret as it was before the action. It
          reveals nothing to someone who cannot read the Secret.
        displayName: Digest
        path: crashLoop.attempt.secrets.secrets[0].digest
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Message says how the renewal ended.
        displayName: Message
        path: crashLoop.attempt.secrets.secrets[0].message
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Trial is true if the workload has been part of a shared outage
          during the attempt. A failure then does not count.
        displayName: Trial
        path: crashLoop.attempt.trial
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Vacancy is used to distinguish the replacement from the pods
          that already existed.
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
      - description: Name is the name that the replacement must have. It is set for
          a StatefulSet, which reuses pod names.
        displayName: Name
        path: crashLoop.attempt.vacancy.name
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: NewestPods lists the pods that were created in the same second
          as the newest one.
        displayName: Newest Pods
        path: crashLoop.attempt.vacancy.newestPods
      - description: Node is the node that the replacement must run on. It is set
          for a DaemonSet, which has one pod per node.
        displayName: Node
        path: crashLoop.attempt.vacancy.node
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Replicas is the workload's desired number of pods.
        displayName: Replicas
        path: crashLoop.attempt.vacancy.replicas
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: BadNodes lists the nodes on which a pod failed while the same
          revision ran well on another node, the oldest first.
        displayName: Bad Nodes
        path: crashLoop.badNodes
      - description: Name is the node's name.
        displayName: Name
        path: crashLoop.badNodes[0].name
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Time is when a replacement on another node was found to be healthy.
        displayName: Time
        path: crashLoop.badNodes[0].time
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Chosen is true if the pod had asked for this node. Such a failure
          does not count against the node.
        displayName: Chosen
        path: crashLoop.badNodes[0].chosen
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Evidence is what the last removed pod left behind.
        displayName: Evidence
        path: crashLoop.evidence
      - description: Pod is the pod's name.
        displayName: Pod
        path: crashLoop.evidence.pod
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Time is when the evidence was saved.
        displayName: Time
        path: crashLoop.evidence.time
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Cause is the cause that was found.
        displayName: Cause
        path: crashLoop.evidence.cause
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Container is the container's name. It is empty if no single container
          failed.
        displayName: Container
        path: crashLoop.evidence.container
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: ExitCode is the container's last exit code, if it has ended.
        displayName: Exit Code
        path: crashLoop.evidence.exitCode
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Logs holds the container's last log lines.
        displayName: Logs
        path: crashLoop.evidence.logs
      - description: LogsError says why the log could not be read.
        displayName: Logs Error
        path: crashLoop.evidence.logsError
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: TerminationMessage is what the container wrote to its termination
          log.
        displayName: Termination Message
        path: crashLoop.evidence.terminationMessage
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: FailedAttempts counts the attempts that did not end in a stable
          pod.
        displayName: Failed Attempts
        path: crashLoop.failedAttempts
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: FailedNodes lists the nodes where a pod was crash-looping, the
          oldest first.
        displayName: Failed Nodes
        path: crashLoop.failedNodes
      - description: FailingSince is when the workload began to crash. It outlasts
          the pods that attempts remove.
        displayName: Failing Since
        path: crashLoop.failingSince
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Inputs holds fingerprints of the pod's Secrets and ConfigMaps.
          They are taken once the policy has given up, so that a later change can
          be detected.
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
      - description: Digest is a hash of the data. It reveals nothing to someone who
          cannot read the object. It is empty while a renewal is in progress, and
          for a Secret that the Secrets Store CSI driver writes.
        displayName: Digest
        path: crashLoop.inputs[0].digest
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Renewal identifies the last renewal that Shipkeeper requested
          from the Secret's provider.
        displayName: Renewal
        path: crashLoop.inputs[0].renewal
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: LastAttemptEnd is when the last attempt ended. The back-off counts
          from this time.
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
      - description: Cause is the cause that was found.
        displayName: Cause
        path: crashLoop.lastCrash.cause
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Description gives the evidence for the cause. Release 0.1.0 did
          not set it.
        displayName: Description
        path: crashLoop.lastCrash.description
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Node is where the pod ran.
        displayName: Node
        path: crashLoop.lastCrash.node
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: NodeChosen is true if the pod had asked for its node.
        displayName: Node Chosen
        path: crashLoop.lastCrash.nodeChosen
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Reason is the reason that the kubelet reported, such as Error
          or OOMKilled.
        displayName: Reason
        path: crashLoop.lastCrash.reason
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: RunSeconds is how long the container's last run lasted.
        displayName: Run Seconds
        path: crashLoop.lastCrash.runSeconds
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Memory lists the containers whose memory limit is raised in new
          pods.
        displayName: Memory
        path: crashLoop.memory
      - description: Container is the container's name.
        displayName: Container
        path: crashLoop.memory[0].container
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: From is the limit that the container would otherwise have, in
          bytes. A container with another limit is left alone.
        displayName: From
        path: crashLoop.memory[0].from
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: To is the raised limit, in bytes.
        displayName: To
        path: crashLoop.memory[0].to
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Settings is a hash of the pod template's spec, without its images
          and resources. The raise ends when that changes.
        displayName: Settings
        path: crashLoop.memory[0].settings
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Withdrawn is set once a pod with this limit could not be created
          or scheduled. New pods then no longer get it.
        displayName: Withdrawn
        path: crashLoop.memory[0].withdrawn
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: OneMore allows one attempt beyond maxAttempts, because one of
          the pod's Secrets or ConfigMaps changed.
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
      - description: RecoveredAt is when the workload was found to have recovered.
        displayName: Recovered At
        path: crashLoop.recoveredAt
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: RetryToken identifies the values of the shipkeeper.dev/retry
          annotations that were last seen.
        displayName: Retry Token
        path: crashLoop.retryToken
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: SteeringMissed is true if the latest replacement pod was created
          without the node affinity that the pod webhook should have added.
        displayName: Steering Missed
        path: crashLoop.steeringMissed
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: TemplateHash is a hash of the pod template that the counts belong
          to.
        displayName: Template Hash
        path: crashLoop.templateHash
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Trials counts the workload's attempts during a shared outage.
        displayName: Trials
        path: crashLoop.trials
      - description: Last is when the last attempt ended.
        displayName: Last
        path: crashLoop.trials.last
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Policy is the namespace and name of the policy whose workloads
          fail together.
        displayName: Policy
        path: crashLoop.trials.policy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Cured is true if the last attempt got the workload running again.
        displayName: Cured
        path: crashLoop.trials.cured
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Cures counts the attempts that did.
        displayName: Cures
        path: crashLoop.trials.cures
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Failed counts the attempts that did not help.
        displayName: Failed
        path: crashLoop.trials.failed
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: History lists the last actions of all kinds on the workload.
        displayName: History
        path: history
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Action says what was done.
        displayName: Action
        path: history[0].action
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Kind is the policy's kind.
        displayName: Kind
        path: history[0].kind
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Result says what came of it.
        displayName: Result
        path: history[0].result
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Time is when the action began. No two entries of a history have
          the same.
        displayName: Time
        path: history[0].time
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Builds lists the images that the action changed.
        displayName: Builds
        path: history[0].builds
      - description: From is empty if the earlier build is not known.
        displayName: From
        path: history[0].builds[0].from
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: To is empty if a rollback returns to a build that is not known.
        displayName: To
        path: history[0].builds[0].to
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Cause says why it was done or, if it failed for a known cause,
          why it failed.
        displayName: Cause
        path: history[0].cause
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Ended is when the result was found, if that was later.
        displayName: Ended
        path: history[0].ended
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Firing names the Secret of each Alertmanager that has this as
          an alert, which is still to be resolved.
        displayName: Firing
        path: history[0].firing
      - description: Messages describes the action's first step and its last ones.
        displayName: Messages
        path: history[0].messages
      - description: Policy is the policy's namespace and name.
        displayName: Policy
        path: history[0].policy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Unsent names the Secret of each receiver that is still to be
          told.
        displayName: Unsent
        path: history[0].unsent
      - description: Warning is true if a person should know of it.
        displayName: Warning
        path: history[0].warning
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Images is the state that an ImageWatch stores.
        displayName: Images
        path: images
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Evidence is what a pod of the last failed rollout left behind.
        displayName: Evidence
        path: images.evidence
      - description: Pod is the pod's name.
        displayName: Pod
        path: images.evidence.pod
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Time is when the evidence was saved.
        displayName: Time
        path: images.evidence.time
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Cause is the cause that was found.
        displayName: Cause
        path: images.evidence.cause
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Container is the container's name. It is empty if no single container
          failed.
        displayName: Container
        path: images.evidence.container
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: ExitCode is the container's last exit code, if it has ended.
        displayName: Exit Code
        path: images.evidence.exitCode
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Logs holds the container's last log lines.
        displayName: Logs
        path: images.evidence.logs
      - description: LogsError says why the log could not be read.
        displayName: Logs Error
        path: images.evidence.logsError
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: TerminationMessage is what the container wrote to its termination
          log.
        displayName: Termination Message
        path: images.evidence.terminationMessage
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: FailedReplacements counts how many times in a row a pod that
          missed the pod webhook was removed without solving the problem.
        displayName: Failed Replacements
        path: images.failedReplacements
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Generation is the workload's generation after the last write
          to its template. A cached copy with an older generation is treated as out
          of date.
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
      - description: Candidates lists the builds that may become Target, the oldest
          first. It is empty if Target is the only one.
        displayName: Candidates
        path: images.images[0].candidates
      - description: Build is the image with its digest.
        displayName: Build
        path: images.images[0].candidates[0].build
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Since is when the build was first seen.
        displayName: Since
        path: images.images[0].candidates[0].since
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Rejected is true if the build failed in this workload, or someone
          undid it.
        displayName: Rejected
        path: images.images[0].candidates[0].rejected
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: DueSince is when a delivery first became due. It limits the wait
          for the workload's other tags to settle.
        displayName: Due Since
        path: images.images[0].dueSince
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Earlier lists the last builds that worked and were then replaced,
          the oldest first.
        displayName: Earlier
        path: images.images[0].earlier
      - description: 'Gated is true if the tag may name a build that must not run
          here: the policy has after, verify or approval, or the workload is held.'
        displayName: Gated
        path: images.images[0].gated
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Good is the last build on which a pod was ready.
        displayName: Good
        path: images.images[0].good
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: GoodNodes lists nodes that ran the workload when the last rollout
          began, and therefore have a copy of the build in Good.
        displayName: Good Nodes
        path: images.images[0].goodNodes
      - description: Health says how long the workload was healthy on its last builds.
          It is kept only if another policy or a receiver may ask for it.
        displayName: Health
        path: images.images[0].health
      - description: Build is the image with its digest.
        displayName: Build
        path: images.images[0].health[0].build
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Announced is true once the Event Proven has been recorded.
        displayName: Announced
        path: images.images[0].health[0].announced
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Ended is when the last healthy period ended.
        displayName: Ended
        path: images.images[0].health[0].ended
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: LongestSeconds is the length of the longest healthy period that
          has ended.
        displayName: Longest Seconds
        path: images.images[0].health[0].longestSeconds
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: RanPods is false for a CronJob until one of its Jobs has succeeded
          on the build.
        displayName: Ran Pods
        path: images.images[0].health[0].ranPods
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Since is when the present healthy period began. It is unset if
          the workload is not healthy on the build now.
        displayName: Since
        path: images.images[0].health[0].since
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Withdrawn is true if the workload was taken back from the build.
          It then proves nothing.
        displayName: Withdrawn
        path: images.images[0].health[0].withdrawn
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Hold prevents a rollout to Target until the tag moves.
        displayName: Hold
        path: images.images[0].hold
      - description: Since is when the hold began.
        displayName: Since
        path: images.images[0].hold.since
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: State is the state that the policy's status shows for the workload.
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
      - description: Cause says why the build's pods failed, if they did.
        displayName: Cause
        path: images.images[0].hold.cause
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Companion is true if the build failed in a rollout that also
          changed other images. The hold then ends when the tag of any of those images
          moves.
        displayName: Companion
        path: images.images[0].hold.companion
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Message is the message that the policy's status shows for the
          workload.
        displayName: Message
        path: images.images[0].hold.message
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Source is the UID of the record of the workload in which the
          build failed, if that is a different workload.
        displayName: Source
        path: images.images[0].hold.source
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Obstacle is set once a rollout to Target has been taken back
          through no fault of the image.
        displayName: Obstacle
        path: images.images[0].obstacle
      - description: Failures counts the rollouts of this build that were taken back.
        displayName: Failures
        path: images.images[0].obstacle.failures
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Config is what was absent or had changed, for the causes MissingConfig
          and ConfigChanged.
        displayName: Config
        path: images.images[0].obstacle.config
      - description: Kind is Secret, ConfigMap or PersistentVolumeClaim.
        displayName: Kind
        path: images.images[0].obstacle.config.kind
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Name is the object's name.
        displayName: Name
        path: images.images[0].obstacle.config.name
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Key is set if the pod needs one key of the object.
        displayName: Key
        path: images.images[0].obstacle.config.key
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Node is the node on which the pod failed, for the cause BadNode.
        displayName: Node
        path: images.images[0].obstacle.node
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Seen is true if the obstacle has been seen since the last of
          them. The rollout is tried again as soon as it is seen to be gone.
        displayName: Seen
        path: images.images[0].obstacle.seen
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Pin is the build that the template named when it was last seen.
          A different build means that someone else changed the template.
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
      - description: Revision is the hash that a controller puts in the labels of
          a revision's pods. It is empty for a CronJob.
        displayName: Revision
        path: images.images[0].pruned[0].revision
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Reached is when all pods were found to run Target.
        displayName: Reached
        path: images.images[0].reached
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Released is when a hold was last removed although the tag had
          not moved.
        displayName: Released
        path: images.images[0].released
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Retry identifies the values of the shipkeeper.dev/retry annotations
          that were last seen.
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
      - description: Revision is the hash that a controller puts in the labels of
          a revision's pods. It is empty for a CronJob.
        displayName: Revision
        path: images.images[0].revisions[0].revision
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: SetAside keeps the hold of the earlier Target, while the annotation
          shipkeeper.dev/hold names another build.
        displayName: Set Aside
        path: images.images[0].setAside
      - description: Build is the image with its digest.
        displayName: Build
        path: images.images[0].setAside.build
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Hold is the reason.
        displayName: Hold
        path: images.images[0].setAside.hold
      - description: Since is when the hold began.
        displayName: Since
        path: images.images[0].setAside.hold.since
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: State is the state that the policy's status shows for the workload.
        displayName: State
        path: images.images[0].setAside.hold.state
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: BlocksFor names the policy, as namespace/name, whose other workloads
          must not get the build either.
        displayName: Blocks For
        path: images.images[0].setAside.hold.blocksFor
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Cause says why the build's pods failed, if they did.
        displayName: Cause
        path: images.images[0].setAside.hold.cause
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Companion is true if the build failed in a rollout that also
          changed other images. The hold then ends when the tag of any of those images
          moves.
        displayName: Companion
        path: images.images[0].setAside.hold.companion
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Message is the message that the policy's status shows for the
          workload.
        displayName: Message
        path: images.images[0].setAside.hold.message
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Source is the UID of the record of the workload in which the
          build failed, if that is a different workload.
        displayName: Source
        path: images.images[0].setAside.hold.source
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Since is when the tag was first seen pointing to Target.
        displayName: Since
        path: images.images[0].since
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Target is the build that the workload should run next. Without
          Candidates, it is what the tag pointed to at the last check.
        displayName: Target
        path: images.images[0].target
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Templates lists the hashes of the workload's recent templates,
          the oldest first. A return to one of them is treated as a rollout undo.
        displayName: Templates
        path: images.images[0].templates
      - description: Unfollowed is when the last policy stopped following the image.
          The entry is kept while the tag points to a build that is not safe to run.
        displayName: Unfollowed
        path: images.images[0].unfollowed
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Waiting is set while a build waits at a gate.
        displayName: Waiting
        path: images.images[0].waiting
      - description: Build is the image with its digest.
        displayName: Build
        path: images.images[0].waiting.build
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: State says which gate it waits at.
        displayName: State
        path: images.images[0].waiting.state
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Announced is true once an Event has said so.
        displayName: Announced
        path: images.images[0].waiting.announced
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: JudgingUntil is set while a rollout is being verified. Until
          that time, no CrashLoopPolicy removes the workload's pods.
        displayName: Judging Until
        path: images.judgingUntil
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Probation is the last finished rollout, kept for as long as a
          failure would still roll it back. It does not count against maxConcurrent.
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
      - description: Applied is when the changes were first seen in the template.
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
      - description: From is the pin before the rollout.
        displayName: From
        path: images.probation.changes[0].from
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: FromLabels is how From was stored, so that a rollback restores
          exactly the same template.
        displayName: From Labels
        path: images.probation.changes[0].fromLabels
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Kept is true if the pods already run the build in To.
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
      - description: Pod is the UID of the pod that is being replaced, or of the pod
          on a bad node that a stalled rollout waits for.
        displayName: Pod
        path: images.probation.pod
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: PreviousStamp is the value of the restart annotation that a rollback
          restores.
        displayName: Previous Stamp
        path: images.probation.previousStamp
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Ready is how many new pods were ready when the timeout last expired.
          The timer restarts if more pods have become ready since then.
        displayName: Ready
        path: images.probation.ready
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Repeated is true for the second attempt at a rollout. There is
          no third.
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
          it creates later are still verified.
        displayName: Stalled
        path: images.probation.stalled
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Stamp is the value to write to the restart annotation. If it
          is empty, the annotation is removed.
        displayName: Stamp
        path: images.probation.stamp
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Template is the hash of the template when the changes were first
          seen in it.
        displayName: Template
        path: images.probation.template
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: WasHealthy is true if the workload was healthy before the rollout
          and only its images have changed, so that only the new images can have caused
          a failure.
        displayName: Was Healthy
        path: images.probation.wasHealthy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Rollout is the action that is in progress. It counts against
          its policy's maxConcurrent, unless slotReleased is true.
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
      - description: Applied is when the changes were first seen in the template.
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
      - description: From is the pin before the rollout.
        displayName: From
        path: images.rollout.changes[0].from
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: FromLabels is how From was stored, so that a rollback restores
          exactly the same template.
        displayName: From Labels
        path: images.rollout.changes[0].fromLabels
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Kept is true if the pods already run the build in To.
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
      - description: Pod is the UID of the pod that is being replaced, or of the pod
          on a bad node that a stalled rollout waits for.
        displayName: Pod
        path: images.rollout.pod
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: PreviousStamp is the value of the restart annotation that a rollback
          restores.
        displayName: Previous Stamp
        path: images.rollout.previousStamp
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Ready is how many new pods were ready when the timeout last expired.
          The timer restarts if more pods have become ready since then.
        displayName: Ready
        path: images.rollout.ready
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Repeated is true for the second attempt at a rollout. There is
          no third.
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
          it creates later are still verified.
        displayName: Stalled
        path: images.rollout.stalled
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Stamp is the value to write to the restart annotation. If it
          is empty, the annotation is removed.
        displayName: Stamp
        path: images.rollout.stamp
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Template is the hash of the template when the changes were first
          seen in it.
        displayName: Template
        path: images.rollout.template
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: WasHealthy is true if the workload was healthy before the rollout
          and only its images have changed, so that only the new images can have caused
          a failure.
        displayName: Was Healthy
        path: images.rollout.wasHealthy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Written is the time of the last write to the template.
        displayName: Written
        path: images.written
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Report is set only in a record that belongs to no workload, and
          that has no other section.
        displayName: Report
        path: report
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Kind is the policy's kind.
        displayName: Kind
        path: report.kind
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Name is the policy's name.
        displayName: Name
        path: report.name
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Namespace is the policy's namespace.
        displayName: Namespace
        path: report.namespace
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Status is the status that the policy would have if it selected
          only this namespace.
        displayName: Status
        path: report.status
      - description: Conditions holds Ready, Reconciling, Stalled, Degraded and the
          kind's own conditions.
        displayName: Conditions
        path: report.status.conditions
      - description: lastTransitionTime is the last time the condition transitioned
          from one status to another. This should be when the underlying condition
          changed. If that is not known, then using the time when the API field changed
          is acceptable.
        displayName: Last Transition Time
        path: report.status.conditions[0].lastTransitionTime
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: message is a human readable message indicating details about
          the transition. This may be an empty string.
        displayName: Message
        path: report.status.conditions[0].message
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: reason contains a programmatic identifier indicating the reason
          for the condition's last transition. Producers of specific condition types
          may define expected values and meanings for this field, and whether the
          values are considered a guaranteed API. The value should be a CamelCase
          string. This field may not be empty.
        displayName: Reason
        path: report.status.conditions[0].reason
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: status of the condition, one of True, False, Unknown.
        displayName: Status
        path: report.status.conditions[0].status
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:True
        - urn:alm:descriptor:com.tectonic.ui:select:False
        - urn:alm:descriptor:com.tectonic.ui:select:Unknown
      - description: type of condition in CamelCase or in foo.example.com/CamelCase.
        displayName: Type
        path: report.status.conditions[0].type
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: observedGeneration represents the .metadata.generation that the
          condition was set based upon. For instance, if .metadata.generation is currently
          12, but the .status.conditions[x].observedGeneration is 9, the condition
          is out of date with respect to the current state of the instance.
        displayName: Observed Generation
        path: report.status.conditions[0].observedGeneration
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Counts is the exact number of targets in each state.
        displayName: Counts
        path: report.status.counts
      - description: LastHandledCheck is the last value of the shipkeeper.dev/check
          annotation that the operator has handled.
        displayName: Last Handled Check
        path: report.status.lastHandledCheck
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: LastHandledRetry is the last value of the shipkeeper.dev/retry
          annotation that the operator has handled.
        displayName: Last Handled Retry
        path: report.status.lastHandledRetry
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: LastOutage is the last shared outage that the policy's receivers
          were to be told of.
        displayName: Last Outage
        path: report.status.lastOutage
      - description: Action says what was done.
        displayName: Action
        path: report.status.lastOutage.action
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Kind is the policy's kind.
        displayName: Kind
        path: report.status.lastOutage.kind
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Result says what came of it.
        displayName: Result
        path: report.status.lastOutage.result
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Time is when the action began. No two entries of a history have
          the same.
        displayName: Time
        path: report.status.lastOutage.time
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Builds lists the images that the action changed.
        displayName: Builds
        path: report.status.lastOutage.builds
      - description: From is empty if the earlier build is not known.
        displayName: From
        path: report.status.lastOutage.builds[0].from
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: To is empty if a rollback returns to a build that is not known.
        displayName: To
        path: report.status.lastOutage.builds[0].to
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Cause says why it was done or, if it failed for a known cause,
          why it failed.
        displayName: Cause
        path: report.status.lastOutage.cause
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Ended is when the result was found, if that was later.
        displayName: Ended
        path: report.status.lastOutage.ended
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Firing names the Secret of each Alertmanager that has this as
          an alert, which is still to be resolved.
        displayName: Firing
        path: report.status.lastOutage.firing
      - description: Messages describes the action's first step and its last ones.
        displayName: Messages
        path: report.status.lastOutage.messages
      - description: Policy is the policy's namespace and name.
        displayName: Policy
        path: report.status.lastOutage.policy
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Unsent names the Secret of each receiver that is still to be
          told.
        displayName: Unsent
        path: report.status.lastOutage.unsent
      - description: Warning is true if a person should know of it.
        displayName: Warning
        path: report.status.lastOutage.warning
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Lease is the namespace and name of the operator's Lease. This
          status is current only while that has a holder.
        displayName: Lease
        path: report.status.lease
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Matched is how many targets the policy selects, not counting
          those that opted out.
        displayName: Matched
        path: report.status.matched
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: ObservedGeneration is the generation that this status describes.
        displayName: Observed Generation
        path: report.status.observedGeneration
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Targets lists up to 50 targets. Those with problems come first.
        displayName: Targets
        path: report.status.targets
      - description: Kind is the target's kind.
        displayName: Kind
        path: report.status.targets[0].kind
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Name is the target's name.
        displayName: Name
        path: report.status.targets[0].name
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Since is when the target entered this state.
        displayName: Since
        path: report.status.targets[0].since
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: State is what the policy found.
        displayName: State
        path: report.status.targets[0].state
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Cause says why the target's pods fail. It is empty if they do
          not, or if the cause is not known.
        displayName: Cause
        path: report.status.targets[0].cause
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Message gives the cause and, where there is one, the next step.
        displayName: Message
        path: report.status.targets[0].message
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Namespace is the target's namespace. It is empty for a node.
        displayName: Namespace
        path: report.status.targets[0].namespace
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Mandatory is true if the policy is mandatory.
        displayName: Mandatory
        path: report.mandatory
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Mode is the policy's mode.
        displayName: Mode
        path: report.mode
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:Enforce
        - urn:alm:descriptor:com.tectonic.ui:select:Preview
      - description: Suspend is true if the policy is suspended.
        displayName: Suspend
        path: report.suspend
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Resources is the state that a ResourceDefaultPolicy stores.
        displayName: Resources
        path: resources
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Fingerprint is a hash of the policies' rules at the time of the
          last write.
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
      - description: Defaults lists the values of the recent writes, in the format
          of the annotation shipkeeper.dev/defaulted. It is kept here because applying
          a manifest may remove that annotation.
        displayName: Defaults
        path: resources.defaults
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Retry identifies the values of the shipkeeper.dev/retry annotations
          that were last seen.
        displayName: Retry
        path: resources.retry
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Slot names a policy as namespace/name. The write counts against
          that policy's maxConcurrent until its rollout has finished.
        displayName: Slot
        path: resources.slot
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Written is false while the last write has been counted but is
          not known to have succeeded. Release 0.1.0 did not set it.
        displayName: Written
        path: resources.written
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Usage is what a ResourceDefaultPolicy has measured.
        displayName: Usage
        path: usage
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: AboveLimit lists the containers that were seen to use more memory
          than a default limit.
        displayName: Above Limit
        path: usage.aboveLimit
      - description: Bytes is the largest working set among the workload's pods.
        displayName: Bytes
        path: usage.aboveLimit[0].bytes
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Container is the container's name.
        displayName: Container
        path: usage.aboveLimit[0].container
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Containers holds the last week of each container that a rule
          with measured matches.
        displayName: Containers
        path: usage.containers
      - description: CPURequest is the request that fits the use, in thousandths of
          a core, before any policy's min and max.
        displayName: Cpu Request
        path: usage.containers[0].cpuRequest
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Days holds today and the seven days before, the oldest first.
          A day with no reading is left out.
        displayName: Days
        path: usage.containers[0].days
      - description: Day counts the days since 1 January 1970, in UTC.
        displayName: Day
        path: usage.containers[0].days[0].day
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: PeakMemory is the largest working set, in bytes.
        displayName: Peak Memory
        path: usage.containers[0].days[0].peakMemory
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Seconds is for how long the container was measured.
        displayName: Seconds
        path: usage.containers[0].days[0].seconds
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: 'CPU is a histogram. It holds two unsigned varints for each bucket
          that is not empty: the bucket''s number n, and how many readings were at
          most 1.05^n thousandths of a core and did not fit the bucket before.'
        displayName: CPU
        path: usage.containers[0].days[0].cpu
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: MemoryRequest is the same for memory, in bytes.
        displayName: Memory Request
        path: usage.containers[0].memoryRequest
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:number
      - description: Name is the container's name.
        displayName: Name
        path: usage.containers[0].name
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: SavedAt is when readings were last added to Containers.
        displayName: Saved At
        path: usage.savedAt
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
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
          resourceNames:
          - shipkeeper-freeze
          resources:
          - configmaps
          verbs:
          - list
          - watch
        - apiGroups:
          - ""
          resources:
          - configmaps
          - persistentvolumeclaims
          - persistentvolumes
          - pods/log
          - secrets
          - serviceaccounts
          verbs:
          - get
        - apiGroups:
          - ""
          resources:
          - events
          verbs:
          - create
          - list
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
          - ""
          resources:
          - pods/eviction
          verbs:
          - create
        - apiGroups:
          - ""
          resources:
          - resourcequotas
          verbs:
          - list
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
          - autoscaling
          resources:
          - horizontalpodautoscalers
          verbs:
          - list
          - watch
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
          - metrics.k8s.io
          resources:
          - pods
          verbs:
          - list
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
                    memory: 1Gi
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
        - apiGroups:
          - ""
          resourceNames:
          - shipkeeper-freeze
          resources:
          - configmaps
          verbs:
          - list
          - watch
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
