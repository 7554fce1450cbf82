apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/name: shipkeeper
  name: crashlooppolicies.shipkeeper.dev
spec:
  group: shipkeeper.dev
  names:
    categories:
    - shipkeeper
    kind: CrashLoopPolicy
    listKind: CrashLoopPolicyList
    plural: crashlooppolicies
    shortNames:
    - clp
    singular: crashlooppolicy
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.mode
      name: Mode
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.matched
      name: Matched
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Status
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: CrashLoopPolicy gets crash-looping pods running again. It can
          renew their Secrets, replace them, and move them to another node.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            default: {}
            description: Spec holds the policy's settings.
            properties:
              backoff:
                default: 1m
                description: Backoff is how long to wait after an attempt. It doubles
                  with each failed attempt.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: write a duration in s, m or h, such as 30s, 5m or 24h for
                    a day
                  rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
              containers:
                description: |-
                  Containers lists name patterns for the containers whose restarts are counted. If omitted, all containers are counted,
                  including init containers and sidecars.
                items:
                  maxLength: 253
                  minLength: 1
                  type: string
                maxItems: 256
                type: array
                x-kubernetes-list-type: atomic
                x-kubernetes-validations:
                - message: 'an empty list could mean all or none: list at least one
                    name, or leave the field out'
                  rule: size(self) > 0
              extraOwnerKinds:
                description: ExtraOwnerKinds lists custom controllers, as Kind.group,
                  that are trusted to replace a removed pod.
                items:
                  maxLength: 317
                  type: string
                maxItems: 32
                type: array
                x-kubernetes-list-type: atomic
                x-kubernetes-validations:
                - message: 'an empty list could mean all or none: list at least one
                    kind, or leave the field out'
                  rule: size(self) > 0
                - message: write each as Kind or Kind.group, such as Deployment or
                    Rollout.argoproj.io
                  rule: self.all(k, k.matches('^[A-Z][A-Za-z0-9]*([.][a-z0-9-]+)*$'))
              logLines:
                default: 20
                description: |-
                  LogLines is how many of a failing container's last log lines are saved before its pod is removed. They stay in the
                  workload's namespace, where kubectl shipkeeper why shows them. 0 saves none.
                format: int32
                maximum: 200
                minimum: 0
                type: integer
              mandatory:
                description: |-
                  Mandatory makes the policy win over the target's own policies, and over shipkeeper.dev/ignore. It is allowed only for a
                  policy in an admin namespace.
                type: boolean
              maxAttempts:
                default: 3
                description: MaxAttempts is how many attempts may fail before the
                  policy gives up and leaves the pod for a person to debug.
                format: int32
                maximum: 100
                minimum: 1
                type: integer
              maxConcurrent:
                default: 3
                description: MaxConcurrent is how many workloads the policy remediates
                  at the same time.
                format: int32
                maximum: 1000
                minimum: 1
                type: integer
              memory:
                description: |-
                  Memory lets the replacement of an OOM-killed pod have a higher memory limit. The workload's template is not changed. If
                  omitted, no limit is raised.
                properties:
                  increase:
                    default: 50%
                    description: Increase is how much the limit grows each time, from
                      10% to 400%.
                    maxLength: 4
                    type: string
                    x-kubernetes-validations:
                    - message: write a share from 10% to 400%
                      rule: self.matches('^([1-9][0-9]|[1-3][0-9][0-9]|400)%$')
                  max:
                    description: Max is the highest limit that a container is given.
                    maxLength: 32
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: write a quantity of zero or more, such as 100m or 2
                        for cpu, and 128Mi or 1Gi for memory and storage
                      rule: 'type(self) in [int] ? int(self) >= 0 : isQuantity(self)
                        && !self.startsWith(''-'')'
                required:
                - max
                type: object
              mode:
                default: Enforce
                description: Mode is Enforce to act, or Preview to report what Enforce
                  would do and change nothing.
                enum:
                - Enforce
                - Preview
                type: string
              moveStuckAfter:
                description: |-
                  MoveStuckAfter is how long a pod may fail to start on its node, while the same revision runs on another node, before it is
                  moved. If omitted, such a pod is only reported.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: write a duration in s, m or h, such as 30s, 5m or 24h for
                    a day
                  rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
              namespaceSelector:
                description: |-
                  NamespaceSelector selects namespaces by label. It is allowed only for a policy in an admin namespace, and it never selects
                  kube-* or openshift-*. If omitted, the policy applies to its own namespace.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
                          type: string
                        operator:
                          description: |-
                            operator represents a key's relationship to a set of values.
                            Valid operators are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: |-
                            values is an array of string values. If the operator is In or NotIn,
                            the values array must be non-empty. If the operator is Exists or DoesNotExist,
                            the values array must be empty. This array is replaced during a strategic
                            merge patch.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: |-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                      map is equivalent to an element of matchExpressions, whose key field is "key", the
                      operator is "In", and the values array contains only "value". The requirements are ANDed.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              notify:
                description: Notify lists the receivers that are told what the policy
                  does.
                items:
                  description: Receiver is one place that notifications are sent to.
                  properties:
                    format:
                      description: Format is Slack, CloudEvents or Alertmanager. Mattermost
                        and Google Chat take the Slack format too.
                      enum:
                      - Slack
                      - CloudEvents
                      - Alertmanager
                      type: string
                    secretName:
                      description: SecretName names a Secret in the policy's namespace.
                        It has the key url, and may have token (a bearer token) and
                        hmacKey.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                      type: string
                    severity:
                      default: Warning
                      description: Severity is Warning for failures, rollbacks and
                        give-ups, or Info to add the successes.
                      enum:
                      - Warning
                      - Info
                      type: string
                  required:
                  - format
                  - secretName
                  type: object
                maxItems: 8
                minItems: 1
                type: array
                x-kubernetes-list-map-keys:
                - secretName
                x-kubernetes-list-type: map
              placement:
                default: AnotherNode
                description: Placement is AnotherNode to keep the replacement pod
                  off the nodes where the pod failed, or Anywhere to allow any node.
                enum:
                - AnotherNode
                - Anywhere
                type: string
              priority:
                default: 0
                description: |-
                  Priority decides between policies that select the same target. A mandatory policy wins first, then one in the target's own
                  namespace, then the one with the higher priority, then the older one, and then the first by name.
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
              removal:
                default: Evict
                description: Removal is Evict to respect PodDisruptionBudgets, or
                  Delete to ignore them.
                enum:
                - Evict
                - Delete
                type: string
              restartThreshold:
                default: 5
                description: |-
                  RestartThreshold is the number of restarts at which a container counts as crash-looping. Only restarts since the container
                  last ran for stableAfter are counted.
                format: int32
                maximum: 1000000
                minimum: 1
                type: integer
              secrets:
                description: Secrets says how to renew the pod's Secrets before the
                  pod is replaced. If omitted, Secrets are not changed.
                properties:
                  recreate:
                    description: Recreate selects the Secrets that may be deleted,
                      so that their provider creates them again.
                    properties:
                      selector:
                        description: Selector matches the labels of the Secrets that
                          may be deleted. It must not be empty.
                        properties:
                          matchExpressions:
                            description: matchExpressions is a list of label selector
                              requirements. The requirements are ANDed.
                            items:
                              description: |-
                                A label selector requirement is a selector that contains values, a key, and an operator that
                                relates the key and values.
                              properties:
                                key:
                                  description: key is the label key that the selector
                                    applies to.
                                  type: string
                                operator:
                                  description: |-
                                    operator represents a key's relationship to a set of values.
                                    Valid operators are In, NotIn, Exists and DoesNotExist.
                                  type: string
                                values:
                                  description: |-
                                    values is an array of string values. If the operator is In or NotIn,
                                    the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                    the values array must be empty. This array is replaced during a strategic
                                    merge patch.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              required:
                              - key
                              - operator
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          matchLabels:
                            additionalProperties:
                              type: string
                            description: |-
                              matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                              map is equivalent to an element of matchExpressions, whose key field is "key", the
                              operator is "In", and the values array contains only "value". The requirements are ANDed.
                            type: object
                        type: object
                        x-kubernetes-map-type: atomic
                        x-kubernetes-validations:
                        - message: 'an empty selector would allow every Secret to
                            be deleted: write one such as matchLabels: {refreshable:
                            "true"}'
                          rule: (has(self.matchLabels) && size(self.matchLabels) >
                            0) || (has(self.matchExpressions) && size(self.matchExpressions)
                            > 0)
                    required:
                    - selector
                    type: object
                  refresh:
                    description: Refresh asks each Secret's provider to sync it again,
                      before any Secret is recreated.
                    type: boolean
                  timeout:
                    default: 1m
                    description: Timeout is how long to wait for a provider to sync
                      or recreate a Secret.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: write a duration in s, m or h, such as 30s, 5m or 24h
                        for a day
                      rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                type: object
              stableAfter:
                default: 10m
                description: StableAfter is how long a container must run before its
                  earlier restarts no longer count.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: write a duration in s, m or h, such as 30s, 5m or 24h for
                    a day
                  rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
              suspend:
                default: false
                description: Suspend stops the policy from acting. It keeps its targets,
                  and undoes nothing.
                type: boolean
              workloads:
                description: Workloads limits the policy to the workloads that match
                  every field given. If omitted, the policy applies to all workloads.
                properties:
                  excludeNames:
                    description: ExcludeNames lists patterns for the names of workloads
                      to exclude.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: 'an empty list could mean all or none: list at least
                        one name, or leave the field out'
                      rule: size(self) > 0
                  kinds:
                    description: Kinds lists workload kinds as Kind or Kind.group,
                      for example Deployment or Rollout.argoproj.io.
                    items:
                      maxLength: 317
                      type: string
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: 'an empty list could mean all or none: list at least
                        one kind, or leave the field out'
                      rule: size(self) > 0
                    - message: write each as Kind or Kind.group, such as Deployment
                        or Rollout.argoproj.io
                      rule: self.all(k, k.matches('^[A-Z][A-Za-z0-9]*([.][a-z0-9-]+)*$'))
                  names:
                    description: Names lists patterns for the workload's name, in
                      which * matches any sequence of characters.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: 'an empty list could mean all or none: list at least
                        one name, or leave the field out'
                      rule: size(self) > 0
                  optOutLabel:
                    description: OptOutLabel is a label key. The policy skips a workload
                      or pod that has this label, whatever its value.
                    maxLength: 317
                    type: string
                    x-kubernetes-validations:
                    - message: 'write a key such as example.com/name: an optional
                        lower-case domain and a slash, then up to 63 letters, digits,
                        ''-'', ''_'' or ''.'''
                      rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$')
                  podSelector:
                    description: PodSelector matches the labels of the workload's
                      pods.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                type: object
            type: object
          status:
            default:
              observedGeneration: 0
            description: Status reports what the policy found and what it did.
            properties:
              conditions:
                description: Conditions holds Ready, Reconciling, Stalled, Degraded
                  and the kind's own conditions.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              counts:
                additionalProperties:
                  format: int32
                  type: integer
                description: Counts is the exact number of targets in each state.
                type: object
              lastHandledCheck:
                description: LastHandledCheck is the last value of the shipkeeper.dev/check
                  annotation that the operator has handled.
                type: string
              lastHandledRetry:
                description: LastHandledRetry is the last value of the shipkeeper.dev/retry
                  annotation that the operator has handled.
                type: string
              lastOutage:
                description: LastOutage is the last shared outage that the policy's
                  receivers were to be told of.
                properties:
                  action:
                    description: Action says what was done.
                    maxLength: 64
                    type: string
                  builds:
                    description: Builds lists the images that the action changed.
                    items:
                      description: BuildChange is a move from one build of an image
                        to another. A build is written as repository:tag@digest.
                      properties:
                        from:
                          description: From is empty if the earlier build is not known.
                          maxLength: 512
                          type: string
                        to:
                          description: To is empty if a rollback returns to a build
                            that is not known.
                          maxLength: 512
                          type: string
                      type: object
                    maxItems: 4
                    type: array
                    x-kubernetes-list-type: atomic
                  cause:
                    description: Cause says why it was done or, if it failed for a
                      known cause, why it failed.
                    maxLength: 64
                    type: string
                  ended:
                    description: Ended is when the result was found, if that was later.
                    format: date-time
                    type: string
                  firing:
                    description: Firing names the Secret of each Alertmanager that
                      has this as an alert, which is still to be resolved.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 8
                    type: array
                    x-kubernetes-list-type: atomic
                  kind:
                    description: Kind is the policy's kind.
                    maxLength: 64
                    type: string
                  messages:
                    description: Messages describes the action's first step and its
                      last ones.
                    items:
                      maxLength: 512
                      type: string
                    maxItems: 4
                    type: array
                    x-kubernetes-list-type: atomic
                  policy:
                    description: Policy is the policy's namespace and name.
                    maxLength: 320
                    type: string
                  result:
                    description: Result says what came of it.
                    maxLength: 32
                    type: string
                  time:
                    description: Time is when the action began. No two entries of
                      a history have the same.
                    format: date-time
                    type: string
                  unsent:
                    description: Unsent names the Secret of each receiver that is
                      still to be told.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 8
                    type: array
                    x-kubernetes-list-type: atomic
                  warning:
                    description: Warning is true if a person should know of it.
                    type: boolean
                required:
                - action
                - kind
                - result
                - time
                type: object
              lease:
                description: Lease is the namespace and name of the operator's Lease.
                  This status is current only while that has a holder.
                type: string
              matched:
                description: Matched is how many targets the policy selects, not counting
                  those that opted out.
                format: int32
                type: integer
              observedGeneration:
                description: ObservedGeneration is the generation that this status
                  describes.
                format: int64
                type: integer
              targets:
                description: Targets lists up to 50 targets. Those with problems come
                  first.
                items:
                  description: TargetStatus is the state of one node or workload.
                  properties:
                    cause:
                      description: Cause says why the target's pods fail. It is empty
                        if they do not, or if the cause is not known.
                      maxLength: 64
                      type: string
                    kind:
                      description: Kind is the target's kind.
                      type: string
                    message:
                      description: Message gives the cause and, where there is one,
                        the next step.
                      type: string
                    name:
                      description: Name is the target's name.
                      type: string
                    namespace:
                      description: Namespace is the target's namespace. It is empty
                        for a node.
                      type: string
                    since:
                      description: Since is when the target entered this state.
                      format: date-time
                      type: string
                    state:
                      description: State is what the policy found.
                      type: string
                  required:
                  - kind
                  - name
                  - since
                  - state
                  type: object
                maxItems: 50
                type: array
                x-kubernetes-list-type: atomic
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/name: shipkeeper
  name: imagewatches.shipkeeper.dev
spec:
  group: shipkeeper.dev
  names:
    categories:
    - shipkeeper
    kind: ImageWatch
    listKind: ImageWatchList
    plural: imagewatches
    shortNames:
    - iw
    singular: imagewatch
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.mode
      name: Mode
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.matched
      name: Matched
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Status
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: ImageWatch rolls out a workload when its image's tag points to
          a new digest, and rolls it back if the new image is bad.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Spec holds the policy's settings.
            properties:
              after:
                description: |-
                  After lists the ImageWatches that must each have proven a build before it is delivered here. If omitted, the policy follows
                  the registry.
                items:
                  description: Upstream names an ImageWatch whose workloads must be
                    healthy on a build first.
                  properties:
                    healthyFor:
                      description: HealthyFor is how long each of its workloads that
                        use the repository must have been healthy on the build, without
                        a break.
                      maxLength: 32
                      type: string
                      x-kubernetes-validations:
                      - message: write a duration in s, m or h, such as 30s, 5m or
                          24h for a day
                        rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                    name:
                      description: Name is the name of the ImageWatch.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                      type: string
                    namespace:
                      description: Namespace is that of the ImageWatch, which must
                        list this policy's namespace in shareWith. If omitted, it
                        is this policy's own.
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                  required:
                  - healthyFor
                  - name
                  type: object
                maxItems: 8
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
              approval:
                default: Automatic
                description: Approval is Required to deliver only the digests in the
                  annotation shipkeeper.dev/approved, on the policy or on the workload.
                enum:
                - Automatic
                - Required
                type: string
              images:
                description: Images lists the rules. The first one that matches a
                  container's image applies.
                items:
                  description: ImageRule matches images, and says how they are updated.
                  properties:
                    pattern:
                      description: |-
                        Pattern is a regular expression for whole tags, such as main-[0-9a-f]+-(\d+), in place of tags or semver. The image is updated
                        to the highest tag that matches. Tags are ordered by the groups, with digits compared as numbers.
                      maxLength: 256
                      minLength: 1
                      type: string
                    repository:
                      description: Repository is a pattern for the image's repository.
                        If omitted, any repository matches.
                      maxLength: 512
                      minLength: 1
                      type: string
                    semver:
                      description: Semver is a version range, such as ~7.4. The image
                        is updated to the highest tag in the range.
                      maxLength: 128
                      minLength: 1
                      type: string
                    tags:
                      description: Tags lists patterns for the tags whose digest to
                        follow.
                      items:
                        maxLength: 253
                        minLength: 1
                        type: string
                      maxItems: 256
                      type: array
                      x-kubernetes-list-type: atomic
                      x-kubernetes-validations:
                      - message: 'an empty list could mean all or none: list at least
                          one name, or leave the field out'
                        rule: size(self) > 0
                    verify:
                      description: Verify says whose signature a build needs before
                        it is delivered. If omitted, it needs none.
                      properties:
                        identities:
                          description: Identities lists who may sign with a certificate
                            from Sigstore, in place of a key.
                          items:
                            description: Identity matches the certificate of a keyless
                              signature.
                            properties:
                              issuer:
                                description: Issuer is the exact URL of the OIDC issuer,
                                  such as https://token.actions.githubusercontent.com.
                                maxLength: 512
                                minLength: 1
                                type: string
                              subject:
                                description: Subject is a pattern for the signer's
                                  e-mail address or workflow URL, in which * matches
                                  any sequence of characters.
                                maxLength: 512
                                minLength: 1
                                type: string
                            required:
                            - issuer
                            - subject
                            type: object
                          maxItems: 8
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: atomic
                        keys:
                          description: Keys lists public keys in PEM, as in the file
                            cosign.pub.
                          items:
                            maxLength: 4096
                            type: string
                          maxItems: 8
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: atomic
                        trustedRoot:
                          description: TrustedRoot says which authorities and logs
                            vouch for the identities.
                          properties:
                            configMapName:
                              description: ConfigMapName names a ConfigMap in the
                                policy's namespace, with the key trusted_root.json.
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              type: string
                          required:
                          - configMapName
                          type: object
                      type: object
                      x-kubernetes-validations:
                      - message: list keys or identities, or leave verify out
                        rule: has(self.keys) || has(self.identities)
                      - message: identities need a trustedRoot
                        rule: '!has(self.identities) || has(self.trustedRoot)'
                  type: object
                  x-kubernetes-validations:
                  - message: give either tags or semver; for both, write two rules
                    rule: '!(has(self.tags) && has(self.semver))'
                maxItems: 64
                type: array
                x-kubernetes-list-type: atomic
                x-kubernetes-validations:
                - message: 'list at least one rule, such as {tags: [latest]}'
                  rule: size(self) > 0
              interval:
                default: 5m
                description: Interval is the time between checks of a tag, at least
                  5s.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: write 5s or more
                  rule: '!self.matches(''^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$'')
                    || duration(self) >= duration(''5s'')'
                - message: write a duration in s, m or h, such as 30s, 5m or 24h for
                    a day
                  rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
              logLines:
                default: 20
                description: |-
                  LogLines is how many of a failing container's last log lines are saved before a rollout is taken back. They stay in the
                  workload's namespace, where kubectl shipkeeper why shows them. 0 saves none.
                format: int32
                maximum: 200
                minimum: 0
                type: integer
              mandatory:
                description: |-
                  Mandatory makes the policy win over the target's own policies, and over shipkeeper.dev/ignore. It is allowed only for a
                  policy in an admin namespace.
                type: boolean
              maxConcurrent:
                default: 3
                description: MaxConcurrent is how many rollouts the policy runs at
                  the same time.
                format: int32
                maximum: 1000
                minimum: 1
                type: integer
              minAge:
                default: 0s
                description: MinAge is how long ago a digest must have been first
                  seen before it is rolled out.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: write a duration in s, m or h, such as 30s, 5m or 24h for
                    a day
                  rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
              mode:
                default: Enforce
                description: Mode is Enforce to act, or Preview to report what Enforce
                  would do and change nothing.
                enum:
                - Enforce
                - Preview
                type: string
              namespaceSelector:
                description: |-
                  NamespaceSelector selects namespaces by label. It is allowed only for a policy in an admin namespace, and it never selects
                  kube-* or openshift-*. If omitted, the policy applies to its own namespace.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
                          type: string
                        operator:
                          description: |-
                            operator represents a key's relationship to a set of values.
                            Valid operators are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: |-
                            values is an array of string values. If the operator is In or NotIn,
                            the values array must be non-empty. If the operator is Exists or DoesNotExist,
                            the values array must be empty. This array is replaced during a strategic
                            merge patch.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: |-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                      map is equivalent to an element of matchExpressions, whose key field is "key", the
                      operator is "In", and the values array contains only "value". The requirements are ANDed.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              notify:
                description: Notify lists the receivers that are told what the policy
                  does.
                items:
                  description: Receiver is one place that notifications are sent to.
                  properties:
                    format:
                      description: Format is Slack, CloudEvents or Alertmanager. Mattermost
                        and Google Chat take the Slack format too.
                      enum:
                      - Slack
                      - CloudEvents
                      - Alertmanager
                      type: string
                    secretName:
                      description: SecretName names a Secret in the policy's namespace.
                        It has the key url, and may have token (a bearer token) and
                        hmacKey.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                      type: string
                    severity:
                      default: Warning
                      description: Severity is Warning for failures, rollbacks and
                        give-ups, or Info to add the successes.
                      enum:
                      - Warning
                      - Info
                      type: string
                  required:
                  - format
                  - secretName
                  type: object
                maxItems: 8
                minItems: 1
                type: array
                x-kubernetes-list-map-keys:
                - secretName
                x-kubernetes-list-type: map
              priority:
                default: 0
                description: |-
                  Priority decides between policies that select the same target. A mandatory policy wins first, then one in the target's own
                  namespace, then the one with the higher priority, then the older one, and then the first by name.
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
              restartAnnotation:
                default: shipkeeper.dev/restarted-at
                description: RestartAnnotation is the pod template annotation that
                  is set to the time of each rollout.
                maxLength: 317
                type: string
                x-kubernetes-validations:
                - message: 'write a key such as example.com/name: an optional lower-case
                    domain and a slash, then up to 63 letters, digits, ''-'', ''_''
                    or ''.'''
                  rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$')
              rollback:
                default: {}
                description: Rollback says what to do when the pods do not become
                  ready on a new image.
                properties:
                  policy:
                    default: Automatic
                    description: Policy is Automatic to return to the last good digest,
                      or Never.
                    enum:
                    - Automatic
                    - Never
                    type: string
                  timeout:
                    default: 10m
                    description: Timeout is how long the pods have to become ready
                      on a new image.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: write a duration in s, m or h, such as 30s, 5m or 24h
                        for a day
                      rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                  watchFor:
                    description: WatchFor is how long a finished delivery can still
                      fail. If omitted, it equals timeout.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: write a duration in s, m or h, such as 30s, 5m or 24h
                        for a day
                      rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                type: object
              shareWith:
                description: ShareWith lists patterns for the namespaces whose policies
                  may name this one in after. Its own namespace always may.
                items:
                  maxLength: 253
                  minLength: 1
                  type: string
                maxItems: 256
                type: array
                x-kubernetes-list-type: atomic
                x-kubernetes-validations:
                - message: 'an empty list could mean all or none: list at least one
                    name, or leave the field out'
                  rule: size(self) > 0
              suspend:
                default: false
                description: Suspend stops the policy from acting. It keeps its targets,
                  and undoes nothing.
                type: boolean
              windows:
                description: |-
                  Windows lists the times at which a rollout may start. A rollback does not wait for a window. If omitted, a rollout may start
                  at any time.
                items:
                  description: Window is a recurring period.
                  properties:
                    duration:
                      description: Duration is how long the window stays open.
                      maxLength: 32
                      type: string
                      x-kubernetes-validations:
                      - message: write a duration in s, m or h, such as 30s, 5m or
                          24h for a day
                        rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                    schedule:
                      description: Schedule is a five-field cron expression that says
                        when the window opens.
                      maxLength: 128
                      minLength: 1
                      type: string
                    timeZone:
                      description: TimeZone is an IANA time zone name, such as Europe/Berlin.
                        If omitted, UTC is used.
                      maxLength: 64
                      type: string
                  required:
                  - duration
                  - schedule
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-type: atomic
                x-kubernetes-validations:
                - message: 'an empty list could mean always or never: list at least
                    one window, or leave the field out'
                  rule: size(self) > 0
              workloads:
                description: Workloads limits the policy to the workloads that match
                  every field given. If omitted, the policy applies to all workloads.
                properties:
                  excludeNames:
                    description: ExcludeNames lists patterns for the names of workloads
                      to exclude.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: 'an empty list could mean all or none: list at least
                        one name, or leave the field out'
                      rule: size(self) > 0
                  kinds:
                    description: Kinds lists workload kinds as Kind or Kind.group,
                      for example Deployment or Rollout.argoproj.io.
                    items:
                      maxLength: 317
                      type: string
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: 'an empty list could mean all or none: list at least
                        one kind, or leave the field out'
                      rule: size(self) > 0
                    - message: write each as Kind or Kind.group, such as Deployment
                        or Rollout.argoproj.io
                      rule: self.all(k, k.matches('^[A-Z][A-Za-z0-9]*([.][a-z0-9-]+)*$'))
                  names:
                    description: Names lists patterns for the workload's name, in
                      which * matches any sequence of characters.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: 'an empty list could mean all or none: list at least
                        one name, or leave the field out'
                      rule: size(self) > 0
                  optOutLabel:
                    description: OptOutLabel is a label key. The policy skips a workload
                      or pod that has this label, whatever its value.
                    maxLength: 317
                    type: string
                    x-kubernetes-validations:
                    - message: 'write a key such as example.com/name: an optional
                        lower-case domain and a slash, then up to 63 letters, digits,
                        ''-'', ''_'' or ''.'''
                      rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$')
                  podSelector:
                    description: PodSelector matches the labels of the workload's
                      pods.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                type: object
              writeTo:
                default: Pods
                description: |-
                  WriteTo is Pods to pin the digest in each pod as it is created, so that the workload's image field still matches Git, or
                  Template to write tag@digest into the workload's image field.
                enum:
                - Pods
                - Template
                type: string
            required:
            - images
            type: object
          status:
            default:
              observedGeneration: 0
            description: Status reports what the policy found and what it did.
            properties:
              conditions:
                description: Conditions holds Ready, Reconciling, Stalled, Degraded
                  and the kind's own conditions.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              counts:
                additionalProperties:
                  format: int32
                  type: integer
                description: Counts is the exact number of targets in each state.
                type: object
              lastHandledCheck:
                description: LastHandledCheck is the last value of the shipkeeper.dev/check
                  annotation that the operator has handled.
                type: string
              lastHandledRetry:
                description: LastHandledRetry is the last value of the shipkeeper.dev/retry
                  annotation that the operator has handled.
                type: string
              lastOutage:
                description: LastOutage is the last shared outage that the policy's
                  receivers were to be told of.
                properties:
                  action:
                    description: Action says what was done.
                    maxLength: 64
                    type: string
                  builds:
                    description: Builds lists the images that the action changed.
                    items:
                      description: BuildChange is a move from one build of an image
                        to another. A build is written as repository:tag@digest.
                      properties:
                        from:
                          description: From is empty if the earlier build is not known.
                          maxLength: 512
                          type: string
                        to:
                          description: To is empty if a rollback returns to a build
                            that is not known.
                          maxLength: 512
                          type: string
                      type: object
                    maxItems: 4
                    type: array
                    x-kubernetes-list-type: atomic
                  cause:
                    description: Cause says why it was done or, if it failed for a
                      known cause, why it failed.
                    maxLength: 64
                    type: string
                  ended:
                    description: Ended is when the result was found, if that was later.
                    format: date-time
                    type: string
                  firing:
                    description: Firing names the Secret of each Alertmanager that
                      has this as an alert, which is still to be resolved.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 8
                    type: array
                    x-kubernetes-list-type: atomic
                  kind:
                    description: Kind is the policy's kind.
                    maxLength: 64
                    type: string
                  messages:
                    description: Messages describes the action's first step and its
                      last ones.
                    items:
                      maxLength: 512
                      type: string
                    maxItems: 4
                    type: array
                    x-kubernetes-list-type: atomic
                  policy:
                    description: Policy is the policy's namespace and name.
                    maxLength: 320
                    type: string
                  result:
                    description: Result says what came of it.
                    maxLength: 32
                    type: string
                  time:
                    description: Time is when the action began. No two entries of
                      a history have the same.
                    format: date-time
                    type: string
                  unsent:
                    description: Unsent names the Secret of each receiver that is
                      still to be told.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 8
                    type: array
                    x-kubernetes-list-type: atomic
                  warning:
                    description: Warning is true if a person should know of it.
                    type: boolean
                required:
                - action
                - kind
                - result
                - time
                type: object
              lease:
                description: Lease is the namespace and name of the operator's Lease.
                  This status is current only while that has a holder.
                type: string
              matched:
                description: Matched is how many targets the policy selects, not counting
                  those that opted out.
                format: int32
                type: integer
              observedGeneration:
                description: ObservedGeneration is the generation that this status
                  describes.
                format: int64
                type: integer
              targets:
                description: Targets lists up to 50 targets. Those with problems come
                  first.
                items:
                  description: TargetStatus is the state of one node or workload.
                  properties:
                    cause:
                      description: Cause says why the target's pods fail. It is empty
                        if they do not, or if the cause is not known.
                      maxLength: 64
                      type: string
                    kind:
                      description: Kind is the target's kind.
                      type: string
                    message:
                      description: Message gives the cause and, where there is one,
                        the next step.
                      type: string
                    name:
                      description: Name is the target's name.
                      type: string
                    namespace:
                      description: Namespace is the target's namespace. It is empty
                        for a node.
                      type: string
                    since:
                      description: Since is when the target entered this state.
                      format: date-time
                      type: string
                    state:
                      description: State is what the policy found.
                      type: string
                  required:
                  - kind
                  - name
                  - since
                  - state
                  type: object
                maxItems: 50
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/name: shipkeeper
  name: resourcedefaultpolicies.shipkeeper.dev
spec:
  group: shipkeeper.dev
  names:
    categories:
    - shipkeeper
    kind: ResourceDefaultPolicy
    listKind: ResourceDefaultPolicyList
    plural: resourcedefaultpolicies
    shortNames:
    - rdp
    singular: resourcedefaultpolicy
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.mode
      name: Mode
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.matched
      name: Matched
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Status
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: ResourceDefaultPolicy gives containers the requests and limits
          that their authors left out.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Spec holds the policy's settings.
            properties:
              containers:
                description: |-
                  Containers lists the rules. Only the first rule whose names match a container applies to it. Init containers and sidecars
                  are included.
                items:
                  description: ContainerDefaults holds the defaults for some containers.
                    A rule with no values exempts its containers.
                  properties:
                    limits:
                      description: |-
                        Limits holds the default limits. A container gets one if it has no limit for that resource, unless its request is higher
                        than the default, or its running pods use more memory than that.
                      properties:
                        cpu:
                          description: CPU is in cores, such as 2 or 100m.
                          maxLength: 32
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                          - message: write a quantity of zero or more, such as 100m
                              or 2 for cpu, and 128Mi or 1Gi for memory and storage
                            rule: 'type(self) in [int] ? int(self) >= 0 : isQuantity(self)
                              && !self.startsWith(''-'')'
                        ephemeral-storage:
                          description: EphemeralStorage is in bytes, such as 1Gi.
                          maxLength: 32
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                          - message: 'm means thousandths of a byte: write Mi, as
                              in 128Mi'
                            rule: type(self) in [int] || !self.endsWith('m')
                          - message: write a quantity of zero or more, such as 100m
                              or 2 for cpu, and 128Mi or 1Gi for memory and storage
                            rule: 'type(self) in [int] ? int(self) >= 0 : isQuantity(self)
                              && !self.startsWith(''-'')'
                        memory:
                          description: Memory is in bytes, such as 128Mi.
                          maxLength: 32
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                          - message: 'm means thousandths of a byte: write Mi, as
                              in 128Mi'
                            rule: type(self) in [int] || !self.endsWith('m')
                          - message: write a quantity of zero or more, such as 100m
                              or 2 for cpu, and 128Mi or 1Gi for memory and storage
                            rule: 'type(self) in [int] ? int(self) >= 0 : isQuantity(self)
                              && !self.startsWith(''-'')'
                      type: object
                    measured:
                      description: |-
                        Measured takes the default requests from each container's own use over the last week, plus 15%: the 90th percentile of CPU
                        and the peak of memory. A default limit rises in proportion. It needs the metrics API and writeTo: Pods.
                      properties:
                        after:
                          default: 1h
                          description: After is how long a container must have been
                            measured. Until then it gets the fixed defaults.
                          maxLength: 32
                          type: string
                          x-kubernetes-validations:
                          - message: 'only the last week is kept: write at most 168h'
                            rule: '!self.matches(''^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$'')
                              || duration(self) <= duration(''168h'')'
                          - message: write a duration in s, m or h, such as 30s, 5m
                              or 24h for a day
                            rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                        max:
                          description: Max holds the highest requests that measuring
                            may give. Only a resource that is named here is measured.
                          properties:
                            cpu:
                              description: CPU is in cores, such as 2 or 100m.
                              maxLength: 32
                              x-kubernetes-int-or-string: true
                              x-kubernetes-validations:
                              - message: write a quantity of zero or more, such as
                                  100m or 2 for cpu, and 128Mi or 1Gi for memory and
                                  storage
                                rule: 'type(self) in [int] ? int(self) >= 0 : isQuantity(self)
                                  && !self.startsWith(''-'')'
                            memory:
                              description: Memory is in bytes, such as 128Mi.
                              maxLength: 32
                              x-kubernetes-int-or-string: true
                              x-kubernetes-validations:
                              - message: 'm means thousandths of a byte: write Mi,
                                  as in 128Mi'
                                rule: type(self) in [int] || !self.endsWith('m')
                              - message: write a quantity of zero or more, such as
                                  100m or 2 for cpu, and 128Mi or 1Gi for memory and
                                  storage
                                rule: 'type(self) in [int] ? int(self) >= 0 : isQuantity(self)
                                  && !self.startsWith(''-'')'
                          type: object
                          x-kubernetes-validations:
                          - message: 'name cpu, memory or both, as in {cpu: 2, memory:
                              4Gi}'
                            rule: has(self.cpu) || has(self.memory)
                        min:
                          description: Min holds the lowest requests that measuring
                            may give.
                          properties:
                            cpu:
                              description: CPU is in cores, such as 2 or 100m.
                              maxLength: 32
                              x-kubernetes-int-or-string: true
                              x-kubernetes-validations:
                              - message: write a quantity of zero or more, such as
                                  100m or 2 for cpu, and 128Mi or 1Gi for memory and
                                  storage
                                rule: 'type(self) in [int] ? int(self) >= 0 : isQuantity(self)
                                  && !self.startsWith(''-'')'
                            memory:
                              description: Memory is in bytes, such as 128Mi.
                              maxLength: 32
                              x-kubernetes-int-or-string: true
                              x-kubernetes-validations:
                              - message: 'm means thousandths of a byte: write Mi,
                                  as in 128Mi'
                                rule: type(self) in [int] || !self.endsWith('m')
                              - message: write a quantity of zero or more, such as
                                  100m or 2 for cpu, and 128Mi or 1Gi for memory and
                                  storage
                                rule: 'type(self) in [int] ? int(self) >= 0 : isQuantity(self)
                                  && !self.startsWith(''-'')'
                          type: object
                      required:
                      - max
                      type: object
                    names:
                      description: Names lists patterns for the container's name.
                        If omitted, any container matches.
                      items:
                        maxLength: 253
                        minLength: 1
                        type: string
                      maxItems: 256
                      type: array
                      x-kubernetes-list-type: atomic
                      x-kubernetes-validations:
                      - message: 'an empty list could mean all or none: list at least
                          one name, or leave the field out'
                        rule: size(self) > 0
                    requests:
                      description: Requests holds the default requests. A container
                        gets one if it has neither a request nor a limit for that
                        resource.
                      properties:
                        cpu:
                          description: CPU is in cores, such as 2 or 100m.
                          maxLength: 32
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                          - message: write a quantity of zero or more, such as 100m
                              or 2 for cpu, and 128Mi or 1Gi for memory and storage
                            rule: 'type(self) in [int] ? int(self) >= 0 : isQuantity(self)
                              && !self.startsWith(''-'')'
                        ephemeral-storage:
                          description: EphemeralStorage is in bytes, such as 1Gi.
                          maxLength: 32
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                          - message: 'm means thousandths of a byte: write Mi, as
                              in 128Mi'
                            rule: type(self) in [int] || !self.endsWith('m')
                          - message: write a quantity of zero or more, such as 100m
                              or 2 for cpu, and 128Mi or 1Gi for memory and storage
                            rule: 'type(self) in [int] ? int(self) >= 0 : isQuantity(self)
                              && !self.startsWith(''-'')'
                        memory:
                          description: Memory is in bytes, such as 128Mi.
                          maxLength: 32
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                          - message: 'm means thousandths of a byte: write Mi, as
                              in 128Mi'
                            rule: type(self) in [int] || !self.endsWith('m')
                          - message: write a quantity of zero or more, such as 100m
                              or 2 for cpu, and 128Mi or 1Gi for memory and storage
                            rule: 'type(self) in [int] ? int(self) >= 0 : isQuantity(self)
                              && !self.startsWith(''-'')'
                      type: object
                  type: object
                  x-kubernetes-validations:
                  - message: 'the cpu request is above its limit: lower the request
                      or raise the limit'
                    rule: '!has(self.requests) || !has(self.limits) || !has(self.requests.cpu)
                      || !has(self.limits.cpu) || !(type(self.requests.cpu) == int
                      ? quantity(''0'').add(int(self.requests.cpu)) : quantity(self.requests.cpu)).isGreaterThan(type(self.limits.cpu)
                      == int ? quantity(''0'').add(int(self.limits.cpu)) : quantity(self.limits.cpu))'
                  - message: 'the memory request is above its limit: lower the request
                      or raise the limit'
                    rule: '!has(self.requests) || !has(self.limits) || !has(self.requests.memory)
                      || !has(self.limits.memory) || !(type(self.requests.memory)
                      == int ? quantity(''0'').add(int(self.requests.memory)) : quantity(self.requests.memory)).isGreaterThan(type(self.limits.memory)
                      == int ? quantity(''0'').add(int(self.limits.memory)) : quantity(self.limits.memory))'
                  - message: 'the ephemeral-storage request is above its limit: lower
                      the request or raise the limit'
                    rule: '!has(self.requests) || !has(self.limits) || !has(self.requests.ephemeral__dash__storage)
                      || !has(self.limits.ephemeral__dash__storage) || !(type(self.requests.ephemeral__dash__storage)
                      == int ? quantity(''0'').add(int(self.requests.ephemeral__dash__storage))
                      : quantity(self.requests.ephemeral__dash__storage)).isGreaterThan(type(self.limits.ephemeral__dash__storage)
                      == int ? quantity(''0'').add(int(self.limits.ephemeral__dash__storage))
                      : quantity(self.limits.ephemeral__dash__storage))'
                maxItems: 15
                type: array
                x-kubernetes-list-type: atomic
                x-kubernetes-validations:
                - message: 'list at least one rule, such as {requests: {cpu: 100m,
                    memory: 128Mi}}'
                  rule: size(self) > 0
              mandatory:
                description: |-
                  Mandatory makes the policy win over the target's own policies, and over shipkeeper.dev/ignore. It is allowed only for a
                  policy in an admin namespace.
                type: boolean
              maxConcurrent:
                default: 3
                description: 'MaxConcurrent is how many rollouts the policy runs at
                  the same time. It applies only to writeTo: Template.'
                format: int32
                maximum: 1000
                minimum: 1
                type: integer
              mode:
                default: Enforce
                description: Mode is Enforce to act, or Preview to report what Enforce
                  would do and change nothing.
                enum:
                - Enforce
                - Preview
                type: string
              namespaceSelector:
                description: |-
                  NamespaceSelector selects namespaces by label. It is allowed only for a policy in an admin namespace, and it never selects
                  kube-* or openshift-*. If omitted, the policy applies to its own namespace.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
                          type: string
                        operator:
                          description: |-
                            operator represents a key's relationship to a set of values.
                            Valid operators are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: |-
                            values is an array of string values. If the operator is In or NotIn,
                            the values array must be non-empty. If the operator is Exists or DoesNotExist,
                            the values array must be empty. This array is replaced during a strategic
                            merge patch.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: |-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                      map is equivalent to an element of matchExpressions, whose key field is "key", the
                      operator is "In", and the values array contains only "value". The requirements are ANDed.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              notify:
                description: Notify lists the receivers that are told what the policy
                  does.
                items:
                  description: Receiver is one place that notifications are sent to.
                  properties:
                    format:
                      description: Format is Slack, CloudEvents or Alertmanager. Mattermost
                        and Google Chat take the Slack format too.
                      enum:
                      - Slack
                      - CloudEvents
                      - Alertmanager
                      type: string
                    secretName:
                      description: SecretName names a Secret in the policy's namespace.
                        It has the key url, and may have token (a bearer token) and
                        hmacKey.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                      type: string
                    severity:
                      default: Warning
                      description: Severity is Warning for failures, rollbacks and
                        give-ups, or Info to add the successes.
                      enum:
                      - Warning
                      - Info
                      type: string
                  required:
                  - format
                  - secretName
                  type: object
                maxItems: 8
                minItems: 1
                type: array
                x-kubernetes-list-map-keys:
                - secretName
                x-kubernetes-list-type: map
              priority:
                default: 0
                description: |-
                  Priority decides between policies that select the same target. A mandatory policy wins first, then one in the target's own
                  namespace, then the one with the higher priority, then the older one, and then the first by name.
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
              suspend:
                default: false
                description: Suspend stops the policy from acting. It keeps its targets,
                  and undoes nothing.
                type: boolean
              workloads:
                description: Workloads limits the policy to the workloads that match
                  every field given. If omitted, the policy applies to all workloads.
                properties:
                  excludeNames:
                    description: ExcludeNames lists patterns for the names of workloads
                      to exclude.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: 'an empty list could mean all or none: list at least
                        one name, or leave the field out'
                      rule: size(self) > 0
                  kinds:
                    description: Kinds lists workload kinds as Kind or Kind.group,
                      for example Deployment or Rollout.argoproj.io.
                    items:
                      maxLength: 317
                      type: string
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: 'an empty list could mean all or none: list at least
                        one kind, or leave the field out'
                      rule: size(self) > 0
                    - message: write each as Kind or Kind.group, such as Deployment
                        or Rollout.argoproj.io
                      rule: self.all(k, k.matches('^[A-Z][A-Za-z0-9]*([.][a-z0-9-]+)*$'))
                  names:
                    description: Names lists patterns for the workload's name, in
                      which * matches any sequence of characters.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: 'an empty list could mean all or none: list at least
                        one name, or leave the field out'
                      rule: size(self) > 0
                  optOutLabel:
                    description: OptOutLabel is a label key. The policy skips a workload
                      or pod that has this label, whatever its value.
                    maxLength: 317
                    type: string
                    x-kubernetes-validations:
                    - message: 'write a key such as example.com/name: an optional
                        lower-case domain and a slash, then up to 63 letters, digits,
                        ''-'', ''_'' or ''.'''
                      rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$')
                  podSelector:
                    description: PodSelector matches the labels of the workload's
                      pods.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                type: object
              writeTo:
                default: Pods
                description: |-
                  WriteTo is Pods to fill values in as each pod is created, with no rollout and no drift from Git,
                  or Template to write them into the workload's pod template.
                enum:
                - Pods
                - Template
                type: string
            required:
            - containers
            type: object
          status:
            default:
              observedGeneration: 0
            description: Status reports what the policy found and what it did.
            properties:
              conditions:
                description: Conditions holds Ready, Reconciling, Stalled, Degraded
                  and the kind's own conditions.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              counts:
                additionalProperties:
                  format: int32
                  type: integer
                description: Counts is the exact number of targets in each state.
                type: object
              lastHandledCheck:
                description: LastHandledCheck is the last value of the shipkeeper.dev/check
                  annotation that the operator has handled.
                type: string
              lastHandledRetry:
                description: LastHandledRetry is the last value of the shipkeeper.dev/retry
                  annotation that the operator has handled.
                type: string
              lastOutage:
                description: LastOutage is the last shared outage that the policy's
                  receivers were to be told of.
                properties:
                  action:
                    description: Action says what was done.
                    maxLength: 64
                    type: string
                  builds:
                    description: Builds lists the images that the action changed.
                    items:
                      description: BuildChange is a move from one build of an image
                        to another. A build is written as repository:tag@digest.
                      properties:
                        from:
                          description: From is empty if the earlier build is not known.
                          maxLength: 512
                          type: string
                        to:
                          description: To is empty if a rollback returns to a build
                            that is not known.
                          maxLength: 512
                          type: string
                      type: object
                    maxItems: 4
                    type: array
                    x-kubernetes-list-type: atomic
                  cause:
                    description: Cause says why it was done or, if it failed for a
                      known cause, why it failed.
                    maxLength: 64
                    type: string
                  ended:
                    description: Ended is when the result was found, if that was later.
                    format: date-time
                    type: string
                  firing:
                    description: Firing names the Secret of each Alertmanager that
                      has this as an alert, which is still to be resolved.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 8
                    type: array
                    x-kubernetes-list-type: atomic
                  kind:
                    description: Kind is the policy's kind.
                    maxLength: 64
                    type: string
                  messages:
                    description: Messages describes the action's first step and its
                      last ones.
                    items:
                      maxLength: 512
                      type: string
                    maxItems: 4
                    type: array
                    x-kubernetes-list-type: atomic
                  policy:
                    description: Policy is the policy's namespace and name.
                    maxLength: 320
                    type: string
                  result:
                    description: Result says what came of it.
                    maxLength: 32
                    type: string
                  time:
                    description: Time is when the action began. No two entries of
                      a history have the same.
                    format: date-time
                    type: string
                  unsent:
                    description: Unsent names the Secret of each receiver that is
                      still to be told.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 8
                    type: array
                    x-kubernetes-list-type: atomic
                  warning:
                    description: Warning is true if a person should know of it.
                    type: boolean
                required:
                - action
                - kind
                - result
                - time
                type: object
              lease:
                description: Lease is the namespace and name of the operator's Lease.
                  This status is current only while that has a holder.
                type: string
              matched:
                description: Matched is how many targets the policy selects, not counting
                  those that opted out.
                format: int32
                type: integer
              observedGeneration:
                description: ObservedGeneration is the generation that this status
                  describes.
                format: int64
                type: integer
              targets:
                description: Targets lists up to 50 targets. Those with problems come
                  first.
                items:
                  description: TargetStatus is the state of one node or workload.
                  properties:
                    cause:
                      description: Cause says why the target's pods fail. It is empty
                        if they do not, or if the cause is not known.
                      maxLength: 64
                      type: string
                    kind:
                      description: Kind is the target's kind.
                      type: string
                    message:
                      description: Message gives the cause and, where there is one,
                        the next step.
                      type: string
                    name:
                      description: Name is the target's name.
                      type: string
                    namespace:
                      description: Namespace is the target's namespace. It is empty
                        for a node.
                      type: string
                    since:
                      description: Since is when the target entered this state.
                      format: date-time
                      type: string
                    state:
                      description: State is what the policy found.
                      type: string
                  required:
                  - kind
                  - name
                  - since
                  - state
                  type: object
                maxItems: 50
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/name: shipkeeper
  name: taintpolicies.shipkeeper.dev
spec:
  group: shipkeeper.dev
  names:
    categories:
    - shipkeeper
    kind: TaintPolicy
    listKind: TaintPolicyList
    plural: taintpolicies
    shortNames:
    - tp
    singular: taintpolicy
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.mode
      name: Mode
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.matched
      name: Matched
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Status
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: TaintPolicy keeps taints on nodes. It takes effect only in an
          admin namespace.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Spec holds the policy's settings.
            properties:
              deletionPolicy:
                default: Remove
                description: DeletionPolicy is Remove to remove the taints when the
                  policy is deleted, or Keep to leave them on the nodes without an
                  owner.
                enum:
                - Remove
                - Keep
                type: string
              existingTaints:
                default: Respect
                description: |-
                  ExistingTaints says what to do if someone else has set a taint with the same key and effect: Respect leaves it unchanged,
                  and Adopt takes it over. A policy with lifecycle Startup always adopts.
                enum:
                - Respect
                - Adopt
                type: string
              lifecycle:
                default: Continuous
                description: |-
                  Lifecycle is Continuous to keep watching a node, or Startup to keep pods off a new node until it is ready for them. With
                  Startup, a taint that has been removed from a node is never added to it again.
                enum:
                - Continuous
                - Startup
                type: string
              mandatory:
                description: |-
                  Mandatory makes the policy win over the target's own policies, and over shipkeeper.dev/ignore. It is allowed only for a
                  policy in an admin namespace.
                type: boolean
              maxNoExecuteNodes:
                anyOf:
                - type: integer
                - type: string
                default: 20%
                description: |-
                  MaxNoExecuteNodes is a number, or a percentage of all nodes, rounded up. While more nodes than this need a NoExecute taint,
                  counting this policy and all others together, this policy adds one to no further node.
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: write a number of nodes such as 3, or a share from 0% to
                    100%
                  rule: 'type(self) == int ? self >= 0 && self <= 1000000 : self.matches(''^(100|[1-9]?[0-9])%$'')'
              maxTaintedNodes:
                anyOf:
                - type: integer
                - type: string
                description: |-
                  MaxTaintedNodes is a number, or a percentage of the selected nodes, rounded up. While more nodes than this need the taints,
                  no further node gets them. If omitted, it is 20% for a policy with podsFailing, and there is no limit otherwise.
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: write a number of nodes such as 3, or a share from 0% to
                    100%
                  rule: 'type(self) == int ? self >= 0 && self <= 1000000 : self.matches(''^(100|[1-9]?[0-9])%$'')'
              mode:
                default: Enforce
                description: Mode is Enforce to act, or Preview to report what Enforce
                  would do and change nothing.
                enum:
                - Enforce
                - Preview
                type: string
              nodes:
                default: {}
                description: Nodes selects the nodes. Every field given must match.
                properties:
                  names:
                    description: Names lists patterns for the node's name, in which
                      * matches any sequence of characters.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: 'an empty list could mean all or none: list at least
                        one name, or leave the field out'
                      rule: size(self) > 0
                  selector:
                    description: Selector matches the node's labels. {} matches every
                      node.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                type: object
              notify:
                description: Notify lists the receivers that are told what the policy
                  does.
                items:
                  description: Receiver is one place that notifications are sent to.
                  properties:
                    format:
                      description: Format is Slack, CloudEvents or Alertmanager. Mattermost
                        and Google Chat take the Slack format too.
                      enum:
                      - Slack
                      - CloudEvents
                      - Alertmanager
                      type: string
                    secretName:
                      description: SecretName names a Secret in the policy's namespace.
                        It has the key url, and may have token (a bearer token) and
                        hmacKey.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                      type: string
                    severity:
                      default: Warning
                      description: Severity is Warning for failures, rollbacks and
                        give-ups, or Info to add the successes.
                      enum:
                      - Warning
                      - Info
                      type: string
                  required:
                  - format
                  - secretName
                  type: object
                maxItems: 8
                minItems: 1
                type: array
                x-kubernetes-list-map-keys:
                - secretName
                x-kubernetes-list-type: map
              priority:
                default: 0
                description: |-
                  Priority decides between policies that select the same target. A mandatory policy wins first, then one in the target's own
                  namespace, then the one with the higher priority, then the older one, and then the first by name.
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
              suspend:
                default: false
                description: Suspend stops the policy from acting. It keeps its targets,
                  and undoes nothing.
                type: boolean
              taints:
                description: Taints lists the taints to keep on those nodes.
                items:
                  description: Taint is a taint to keep on a node.
                  properties:
                    effect:
                      description: Effect is NoSchedule, PreferNoSchedule or NoExecute.
                        NoExecute evicts pods regardless of their PodDisruptionBudgets.
                      enum:
                      - NoSchedule
                      - PreferNoSchedule
                      - NoExecute
                      type: string
                    key:
                      description: |-
                        Key is the taint's key. Keys that Kubernetes or an autoscaler manages are refused. Karpenter expects a taint under
                        readiness.k8s.io/ to be removed from a new node, and does not launch another node while it waits.
                      maxLength: 317
                      type: string
                      x-kubernetes-validations:
                      - message: 'Kubernetes or an autoscaler manages this key: use
                          one under a domain of your own, such as example.com/dedicated'
                        rule: '!self.matches(''^(([^/]*[.])?(kubernetes[.]io|k8s[.]io|karpenter[.]sh)/|(ToBeDeletedBy|DeletionCandidateOf)ClusterAutoscaler$)'')
                          || self.matches(''^((node-role|(startup|status)-taint[.]cluster-autoscaler)[.]kubernetes|readiness[.]k8s)[.]io/'')'
                      - message: 'write a key such as example.com/name: an optional
                          lower-case domain and a slash, then up to 63 letters, digits,
                          ''-'', ''_'' or ''.'''
                        rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$')
                    value:
                      description: Value is the taint's value.
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: write up to 63 letters, digits, '-', '_' or '.',
                          with a letter or digit at each end
                        rule: self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$')
                  required:
                  - effect
                  - key
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - key
                - effect
                x-kubernetes-list-type: map
                x-kubernetes-validations:
                - message: 'list at least one taint, such as {key: example.com/dedicated,
                    effect: NoSchedule}'
                  rule: size(self) > 0
              until:
                description: Until is the time at which the policy ends and its taints
                  are lifted, such as "2027-01-10T06:00:00Z". If omitted, it has no
                  end.
                format: date-time
                maxLength: 64
                type: string
              when:
                description: |-
                  When lists triggers. The taints are on a node only while at least one trigger is active for it. If omitted, the taints are always
                  on.
                items:
                  description: Trigger describes a state of a node in which the node
                    needs the taints.
                  properties:
                    condition:
                      description: Condition is active while a condition of the node
                        has one of the given statuses.
                      properties:
                        statuses:
                          description: Statuses lists "True", "False" or "Unknown",
                            in quotes. A condition that the node lacks is Unknown.
                          items:
                            enum:
                            - "True"
                            - "False"
                            - Unknown
                            type: string
                          maxItems: 3
                          type: array
                          x-kubernetes-list-type: set
                          x-kubernetes-validations:
                          - message: list at least one of "True", "False" and "Unknown"
                            rule: size(self) > 0
                        type:
                          description: Type is the condition's type, such as KernelDeadlock.
                          maxLength: 316
                          minLength: 1
                          type: string
                      required:
                      - statuses
                      - type
                      type: object
                    daemonSetNotReady:
                      description: DaemonSetNotReady is active while a DaemonSet that
                        should run on the node has no ready pod there.
                      properties:
                        name:
                          description: Name is the DaemonSet's name.
                          maxLength: 253
                          minLength: 1
                          type: string
                        namespace:
                          description: Namespace is the DaemonSet's namespace.
                          maxLength: 63
                          minLength: 1
                          type: string
                      required:
                      - name
                      - namespace
                      type: object
                    for:
                      description: |-
                        For is how long the trigger must stay active before the taints are added, and how long it must stay inactive before they are
                        removed.
                      maxLength: 32
                      type: string
                      x-kubernetes-validations:
                      - message: write a duration in s, m or h, such as 30s, 5m or
                          24h for a day
                        rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                    podsFailing:
                      description: |-
                        PodsFailing is active for a node on which several workloads have failed although they run well on other nodes. A policy with
                        this trigger may not have a NoExecute taint.
                      properties:
                        namespaceSelector:
                          description: |-
                            NamespaceSelector selects the namespaces whose workloads count. Whoever can create pods there can make a node look bad.
                            {} selects all namespaces but kube-* and openshift-*, which never count.
                          properties:
                            matchExpressions:
                              description: matchExpressions is a list of label selector
                                requirements. The requirements are ANDed.
                              items:
                                description: |-
                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                  relates the key and values.
                                properties:
                                  key:
                                    description: key is the label key that the selector
                                      applies to.
                                    type: string
                                  operator:
                                    description: |-
                                      operator represents a key's relationship to a set of values.
                                      Valid operators are In, NotIn, Exists and DoesNotExist.
                                    type: string
                                  values:
                                    description: |-
                                      values is an array of string values. If the operator is In or NotIn,
                                      the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                      the values array must be empty. This array is replaced during a strategic
                                      merge patch.
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                type: string
                              description: |-
                                matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                map is equivalent to an element of matchExpressions, whose key field is "key", the
                                operator is "In", and the values array contains only "value". The requirements are ANDed.
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                        retestAfter:
                          default: 30m
                          description: |-
                            RetestAfter is how long the taints stay before they are lifted to let the node prove itself. It doubles each time that they
                            come back.
                          maxLength: 32
                          type: string
                          x-kubernetes-validations:
                          - message: write a duration in s, m or h, such as 30s, 5m
                              or 24h for a day
                            rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                        within:
                          default: 15m
                          description: Within is how recent a failure must be to count,
                            at most 24h.
                          maxLength: 32
                          type: string
                          x-kubernetes-validations:
                          - message: write a duration in s, m or h, such as 30s, 5m
                              or 24h for a day
                            rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                        workloads:
                          default: 3
                          description: Workloads is how many workloads must have failed
                            on the node with the cause BadNode. Pods that chose their
                            node do not count.
                          format: int32
                          maximum: 1000
                          minimum: 1
                          type: integer
                      required:
                      - namespaceSelector
                      type: object
                    window:
                      description: Window is active during a recurring period.
                      properties:
                        duration:
                          description: Duration is how long the window stays open.
                          maxLength: 32
                          type: string
                          x-kubernetes-validations:
                          - message: write a duration in s, m or h, such as 30s, 5m
                              or 24h for a day
                            rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                        schedule:
                          description: Schedule is a five-field cron expression that
                            says when the window opens.
                          maxLength: 128
                          minLength: 1
                          type: string
                        timeZone:
                          description: TimeZone is an IANA time zone name, such as
                            Europe/Berlin. If omitted, UTC is used.
                          maxLength: 64
                          type: string
                      required:
                      - duration
                      - schedule
                      type: object
                  type: object
                  x-kubernetes-validations:
                  - message: give one of condition, daemonSetNotReady, podsFailing
                      and window; for several, write an entry for each
                    rule: '[has(self.condition), has(self.daemonSetNotReady), has(self.podsFailing),
                      has(self.window)].exists_one(given, given)'
                  - message: for does not apply to podsFailing or window, which have
                      times of their own
                    rule: '!has(self.__for__) || !has(self.podsFailing) && !has(self.window)'
                maxItems: 16
                type: array
                x-kubernetes-list-type: atomic
                x-kubernetes-validations:
                - message: 'an empty list could mean always or never: list at least
                    one entry, or leave the field out'
                  rule: size(self) > 0
            required:
            - nodes
            - taints
            type: object
            x-kubernetes-validations:
            - fieldPath: .nodes
              message: 'give names or a selector; for all nodes, write selector: {}'
              rule: has(self.nodes.names) || has(self.nodes.selector)
            - fieldPath: .when
              message: lifecycle Startup needs a when list that says how long the
                gate holds
              rule: self.lifecycle != 'Startup' || has(self.when)
          status:
            default:
              observedGeneration: 0
            description: Status reports what the policy found and what it did.
            properties:
              conditions:
                description: Conditions holds Ready, Reconciling, Stalled, Degraded
                  and the kind's own conditions.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              counts:
                additionalProperties:
                  format: int32
                  type: integer
                description: Counts is the exact number of targets in each state.
                type: object
              lastHandledCheck:
                description: LastHandledCheck is the last value of the shipkeeper.dev/check
                  annotation that the operator has handled.
                type: string
              lastHandledRetry:
                description: LastHandledRetry is the last value of the shipkeeper.dev/retry
                  annotation that the operator has handled.
                type: string
              lastOutage:
                description: LastOutage is the last shared outage that the policy's
                  receivers were to be told of.
                properties:
                  action:
                    description: Action says what was done.
                    maxLength: 64
                    type: string
                  builds:
                    description: Builds lists the images that the action changed.
                    items:
                      description: BuildChange is a move from one build of an image
                        to another. A build is written as repository:tag@digest.
                      properties:
                        from:
                          description: From is empty if the earlier build is not known.
                          maxLength: 512
                          type: string
                        to:
                          description: To is empty if a rollback returns to a build
                            that is not known.
                          maxLength: 512
                          type: string
                      type: object
                    maxItems: 4
                    type: array
                    x-kubernetes-list-type: atomic
                  cause:
                    description: Cause says why it was done or, if it failed for a
                      known cause, why it failed.
                    maxLength: 64
                    type: string
                  ended:
                    description: Ended is when the result was found, if that was later.
                    format: date-time
                    type: string
                  firing:
                    description: Firing names the Secret of each Alertmanager that
                      has this as an alert, which is still to be resolved.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 8
                    type: array
                    x-kubernetes-list-type: atomic
                  kind:
                    description: Kind is the policy's kind.
                    maxLength: 64
                    type: string
                  messages:
                    description: Messages describes the action's first step and its
                      last ones.
                    items:
                      maxLength: 512
                      type: string
                    maxItems: 4
                    type: array
                    x-kubernetes-list-type: atomic
                  policy:
                    description: Policy is the policy's namespace and name.
                    maxLength: 320
                    type: string
                  result:
                    description: Result says what came of it.
                    maxLength: 32
                    type: string
                  time:
                    description: Time is when the action began. No two entries of
                      a history have the same.
                    format: date-time
                    type: string
                  unsent:
                    description: Unsent names the Secret of each receiver that is
                      still to be told.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 8
                    type: array
                    x-kubernetes-list-type: atomic
                  warning:
                    description: Warning is true if a person should know of it.
                    type: boolean
                required:
                - action
                - kind
                - result
                - time
                type: object
              lease:
                description: Lease is the namespace and name of the operator's Lease.
                  This status is current only while that has a holder.
                type: string
              matched:
                description: Matched is how many targets the policy selects, not counting
                  those that opted out.
                format: int32
                type: integer
              observedGeneration:
                description: ObservedGeneration is the generation that this status
                  describes.
                format: int64
                type: integer
              targets:
                description: Targets lists up to 50 targets. Those with problems come
                  first.
                items:
                  description: TargetStatus is the state of one node or workload.
                  properties:
                    cause:
                      description: Cause says why the target's pods fail. It is empty
                        if they do not, or if the cause is not known.
                      maxLength: 64
                      type: string
                    kind:
                      description: Kind is the target's kind.
                      type: string
                    message:
                      description: Message gives the cause and, where there is one,
                        the next step.
                      type: string
                    name:
                      description: Name is the target's name.
                      type: string
                    namespace:
                      description: Namespace is the target's namespace. It is empty
                        for a node.
                      type: string
                    since:
                      description: Since is when the target entered this state.
                      format: date-time
                      type: string
                    state:
                      description: State is what the policy found.
                      type: string
                  required:
                  - kind
                  - name
                  - since
                  - state
                  type: object
                maxItems: 50
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/name: shipkeeper
  name: workloadrecords.shipkeeper.dev
spec:
  group: shipkeeper.dev
  names:
    kind: WorkloadRecord
    listKind: WorkloadRecordList
    plural: workloadrecords
    singular: workloadrecord
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: 'WorkloadRecord holds the state that the operator stores for
          one workload. It is internal: do not create or edit one by hand.'
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Spec is the stored state.
            properties:
              crashLoop:
                description: CrashLoop is the state that a CrashLoopPolicy stores.
                properties:
                  attempt:
                    description: Attempt is the attempt that is in progress.
                    properties:
                      avoid:
                        description: Avoid lists the nodes that the replacement is
                          kept off.
                        items:
                          maxLength: 253
                          type: string
                        maxItems: 32
                        type: array
                        x-kubernetes-list-type: atomic
                      blocked:
                        description: |-
                          Blocked says why the attempt cannot continue: the removal was refused, an error persists, or the replacement is late. A
                          blocked attempt does not count against maxConcurrent.
                        maxLength: 1024
                        type: string
                      phase:
                        description: Phase is the attempt's current step.
                        enum:
                        - Renewing
                        - Due
                        - Removing
                        - Replacing
                        - Watching
                        type: string
                      podUID:
                        description: PodUID identifies the crash-looping pod.
                        maxLength: 64
                        type: string
                      policy:
                        description: Policy is the namespace and name of the policy
                          whose maxConcurrent the attempt counts against.
                        maxLength: 320
                        type: string
                      raisesMemory:
                        description: RaisesMemory is true if the replacement gets
                          a higher memory limit than the removed pod had.
                        type: boolean
                      renewed:
                        description: Renewed is true if the attempt dealt with Secrets.
                          A healthy replacement then says nothing about the node.
                        type: boolean
                      secrets:
                        description: Secrets is the progress of renewing the pod's
                          Secrets.
                        properties:
                          secrets:
                            description: Secrets has an entry for each Secret that
                              the pod uses.
                            items:
                              description: SecretProgress is the progress of renewing
                                one Secret.
                              properties:
                                digest:
                                  description: Digest is a hash of the Secret as it
                                    was before the action. It reveals nothing to someone
                                    who cannot read the Secret.
                                  maxLength: 64
                                  type: string
                                message:
                                  description: Message says how the renewal ended.
                                  maxLength: 1024
                                  type: string
                                name:
                                  description: Name is the Secret's name, in the workload's
                                    namespace.
                                  maxLength: 253
                                  type: string
                                phase:
                                  description: Phase is the renewal's current step.
                                  enum:
                                  - Refresh
                                  - Refreshing
                                  - Recreate
                                  - Recreating
                                  - Done
                                  type: string
                                since:
                                  description: Since is when the phase began.
                                  format: date-time
                                  type: string
                              required:
                              - name
                              - phase
                              - since
                              type: object
                            maxItems: 128
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      trial:
                        description: Trial is true if the workload has been part of
                          a shared outage during the attempt. A failure then does
                          not count.
                        type: boolean
                      vacancy:
                        description: Vacancy is used to distinguish the replacement
                          from the pods that already existed.
                        properties:
                          name:
                            description: Name is the name that the replacement must
                              have. It is set for a StatefulSet, which reuses pod
                              names.
                            maxLength: 253
                            type: string
                          newest:
                            description: Newest is when the workload's newest pod
                              was created, by the API server's clock.
                            format: date-time
                            type: string
                          newestPods:
                            description: NewestPods lists the pods that were created
                              in the same second as the newest one.
                            items:
                              maxLength: 64
                              type: string
                            maxItems: 64
                            type: array
                            x-kubernetes-list-type: atomic
                          node:
                            description: Node is the node that the replacement must
                              run on. It is set for a DaemonSet, which has one pod
                              per node.
                            maxLength: 253
                            type: string
                          replicas:
                            description: Replicas is the workload's desired number
                              of pods.
                            format: int32
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          since:
                            description: Since is when the pod was removed.
                            format: date-time
                            type: string
                        required:
                        - newest
                        - since
                        type: object
                    required:
                    - phase
                    - podUID
                    - policy
                    type: object
                  badNodes:
                    description: BadNodes lists the nodes on which a pod failed while
                      the same revision ran well on another node, the oldest first.
                    items:
                      description: BadNode is a node on which one of a workload's
                        pods failed.
                      properties:
                        chosen:
                          description: Chosen is true if the pod had asked for this
                            node. Such a failure does not count against the node.
                          type: boolean
                        name:
                          description: Name is the node's name.
                          maxLength: 253
                          type: string
                        time:
                          description: Time is when a replacement on another node
                            was found to be healthy.
                          format: date-time
                          type: string
                      required:
                      - name
                      - time
                      type: object
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  evidence:
                    description: Evidence is what the last removed pod left behind.
                    properties:
                      cause:
                        description: Cause is the cause that was found.
                        maxLength: 64
                        type: string
                      container:
                        description: Container is the container's name. It is empty
                          if no single container failed.
                        maxLength: 253
                        type: string
                      exitCode:
                        description: ExitCode is the container's last exit code, if
                          it has ended.
                        format: int32
                        type: integer
                      logs:
                        description: Logs holds the container's last log lines.
                        items:
                          maxLength: 512
                          type: string
                        maxItems: 200
                        type: array
                        x-kubernetes-list-type: atomic
                      logsError:
                        description: LogsError says why the log could not be read.
                        maxLength: 1024
                        type: string
                      pod:
                        description: Pod is the pod's name.
                        maxLength: 253
                        type: string
                      terminationMessage:
                        description: TerminationMessage is what the container wrote
                          to its termination log.
                        maxLength: 1024
                        type: string
                      time:
                        description: Time is when the evidence was saved.
                        format: date-time
                        type: string
                    required:
                    - pod
                    - time
                    type: object
                  failedAttempts:
                    description: FailedAttempts counts the attempts that did not end
                      in a stable pod.
                    format: int32
                    maximum: 1000000
                    minimum: 0
                    type: integer
                  failedNodes:
                    description: FailedNodes lists the nodes where a pod was crash-looping,
                      the oldest first.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  failingSince:
                    description: FailingSince is when the workload began to crash.
                      It outlasts the pods that attempts remove.
                    format: date-time
                    type: string
                  inputs:
                    description: |-
                      Inputs holds fingerprints of the pod's Secrets and ConfigMaps. They are taken once the policy has given up, so that a later
                      change can be detected.
                    items:
                      description: Fingerprint identifies the data of a Secret or
                        ConfigMap that a pod uses, so that a change can be detected.
                      properties:
                        digest:
                          description: |-
                            Digest is a hash of the data. It reveals nothing to someone who cannot read the object. It is empty while a renewal is in
                            progress, and for a Secret that the Secrets Store CSI driver writes.
                          maxLength: 64
                          type: string
                        kind:
                          description: Kind is Secret or ConfigMap.
                          enum:
                          - Secret
                          - ConfigMap
                          type: string
                        name:
                          description: Name is the object's name, in the workload's
                            namespace.
                          maxLength: 253
                          type: string
                        renewal:
                          description: Renewal identifies the last renewal that Shipkeeper
                            requested from the Secret's provider.
                          maxLength: 64
                          type: string
                      required:
                      - kind
                      - name
                      type: object
                    maxItems: 128
                    type: array
                    x-kubernetes-list-type: atomic
                  lastAttemptEnd:
                    description: LastAttemptEnd is when the last attempt ended. The
                      back-off counts from this time.
                    format: date-time
                    type: string
                  lastCrash:
                    description: LastCrash is the crash that began or ended the latest
                      attempt.
                    properties:
                      cause:
                        description: Cause is the cause that was found.
                        maxLength: 64
                        type: string
                      container:
                        description: Container is the container's name.
                        maxLength: 253
                        type: string
                      description:
                        description: Description gives the evidence for the cause.
                          Release 0.1.0 did not set it.
                        maxLength: 1024
                        type: string
                      exitCode:
                        description: ExitCode is the container's exit code.
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483648
                        type: integer
                      node:
                        description: Node is where the pod ran.
                        maxLength: 253
                        type: string
                      nodeChosen:
                        description: NodeChosen is true if the pod had asked for its
                          node.
                        type: boolean
                      pod:
                        description: Pod is the pod's name.
                        maxLength: 253
                        type: string
                      reason:
                        description: Reason is the reason that the kubelet reported,
                          such as Error or OOMKilled.
                        maxLength: 64
                        type: string
                      runSeconds:
                        description: RunSeconds is how long the container's last run
                          lasted.
                        format: int32
                        minimum: 0
                        type: integer
                    required:
                    - container
                    - exitCode
                    - pod
                    type: object
                  memory:
                    description: Memory lists the containers whose memory limit is
                      raised in new pods.
                    items:
                      description: RaisedLimit is the memory limit that one container
                        gets in new pods.
                      properties:
                        container:
                          description: Container is the container's name.
                          maxLength: 253
                          type: string
                        from:
                          description: From is the limit that the container would
                            otherwise have, in bytes. A container with another limit
                            is left alone.
                          format: int64
                          minimum: 1
                          type: integer
                        settings:
                          description: Settings is a hash of the pod template's spec,
                            without its images and resources. The raise ends when
                            that changes.
                          maxLength: 128
                          type: string
                        to:
                          description: To is the raised limit, in bytes.
                          format: int64
                          minimum: 1
                          type: integer
                        withdrawn:
                          description: Withdrawn is set once a pod with this limit
                            could not be created or scheduled. New pods then no longer
                            get it.
                          format: date-time
                          type: string
                      required:
                      - container
                      - from
                      - to
                      type: object
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  oneMore:
                    description: OneMore allows one attempt beyond maxAttempts, because
                      one of the pod's Secrets or ConfigMaps changed.
                    type: boolean
                  quietSince:
                    description: QuietSince is when the last pod with recent restarts
                      went away or became stable.
                    format: date-time
                    type: string
                  recoveredAt:
                    description: RecoveredAt is when the workload was found to have
                      recovered.
                    format: date-time
                    type: string
                  retryToken:
                    description: RetryToken identifies the values of the shipkeeper.dev/retry
                      annotations that were last seen.
                    maxLength: 128
                    type: string
                  steeringMissed:
                    description: SteeringMissed is true if the latest replacement
                      pod was created without the node affinity that the pod webhook
                      should have added.
                    type: boolean
                  templateHash:
                    description: TemplateHash is a hash of the pod template that the
                      counts belong to.
                    maxLength: 128
                    type: string
                  trials:
                    description: Trials counts the workload's attempts during a shared
                      outage.
                    properties:
                      cured:
                        description: Cured is true if the last attempt got the workload
                          running again.
                        type: boolean
                      cures:
                        description: Cures counts the attempts that did.
                        format: int32
                        maximum: 1000000
                        minimum: 0
                        type: integer
                      failed:
                        description: Failed counts the attempts that did not help.
                        format: int32
                        maximum: 1000000
                        minimum: 0
                        type: integer
                      last:
                        description: Last is when the last attempt ended.
                        format: date-time
                        type: string
                      policy:
                        description: Policy is the namespace and name of the policy
                          whose workloads fail together.
                        maxLength: 320
                        type: string
                    required:
                    - last
                    - policy
                    type: object
                type: object
              format:
                description: Format is the version of this record's layout.
                format: int32
                maximum: 1000000
                minimum: 1
                type: integer
              history:
                description: History lists the last actions of all kinds on the workload.
                items:
                  description: HistoryEntry is one action, from its beginning to its
                    result.
                  properties:
                    action:
                      description: Action says what was done.
                      maxLength: 64
                      type: string
                    builds:
                      description: Builds lists the images that the action changed.
                      items:
                        description: BuildChange is a move from one build of an image
                          to another. A build is written as repository:tag@digest.
                        properties:
                          from:
                            description: From is empty if the earlier build is not
                              known.
                            maxLength: 512
                            type: string
                          to:
                            description: To is empty if a rollback returns to a build
                              that is not known.
                            maxLength: 512
                            type: string
                        type: object
                      maxItems: 4
                      type: array
                      x-kubernetes-list-type: atomic
                    cause:
                      description: Cause says why it was done or, if it failed for
                        a known cause, why it failed.
                      maxLength: 64
                      type: string
                    ended:
                      description: Ended is when the result was found, if that was
                        later.
                      format: date-time
                      type: string
                    firing:
                      description: Firing names the Secret of each Alertmanager that
                        has this as an alert, which is still to be resolved.
                      items:
                        maxLength: 253
                        type: string
                      maxItems: 8
                      type: array
                      x-kubernetes-list-type: atomic
                    kind:
                      description: Kind is the policy's kind.
                      maxLength: 64
                      type: string
                    messages:
                      description: Messages describes the action's first step and
                        its last ones.
                      items:
                        maxLength: 512
                        type: string
                      maxItems: 4
                      type: array
                      x-kubernetes-list-type: atomic
                    policy:
                      description: Policy is the policy's namespace and name.
                      maxLength: 320
                      type: string
                    result:
                      description: Result says what came of it.
                      maxLength: 32
                      type: string
                    time:
                      description: Time is when the action began. No two entries of
                        a history have the same.
                      format: date-time
                      type: string
                    unsent:
                      description: Unsent names the Secret of each receiver that is
                        still to be told.
                      items:
                        maxLength: 253
                        type: string
                      maxItems: 8
                      type: array
                      x-kubernetes-list-type: atomic
                    warning:
                      description: Warning is true if a person should know of it.
                      type: boolean
                  required:
                  - action
                  - kind
                  - result
                  - time
                  type: object
                maxItems: 20
                type: array
                x-kubernetes-list-type: atomic
              images:
                description: Images is the state that an ImageWatch stores.
                properties:
                  evidence:
                    description: Evidence is what a pod of the last failed rollout
                      left behind.
                    properties:
                      cause:
                        description: Cause is the cause that was found.
                        maxLength: 64
                        type: string
                      container:
                        description: Container is the container's name. It is empty
                          if no single container failed.
                        maxLength: 253
                        type: string
                      exitCode:
                        description: ExitCode is the container's last exit code, if
                          it has ended.
                        format: int32
                        type: integer
                      logs:
                        description: Logs holds the container's last log lines.
                        items:
                          maxLength: 512
                          type: string
                        maxItems: 200
                        type: array
                        x-kubernetes-list-type: atomic
                      logsError:
                        description: LogsError says why the log could not be read.
                        maxLength: 1024
                        type: string
                      pod:
                        description: Pod is the pod's name.
                        maxLength: 253
                        type: string
                      terminationMessage:
                        description: TerminationMessage is what the container wrote
                          to its termination log.
                        maxLength: 1024
                        type: string
                      time:
                        description: Time is when the evidence was saved.
                        format: date-time
                        type: string
                    required:
                    - pod
                    - time
                    type: object
                  failedReplacements:
                    description: FailedReplacements counts how many times in a row
                      a pod that missed the pod webhook was removed without solving
                      the problem.
                    format: int32
                    type: integer
                  generation:
                    description: |-
                      Generation is the workload's generation after the last write to its template. A cached copy with an older generation is
                      treated as out of date.
                    format: int64
                    type: integer
                  images:
                    description: Images has an entry for each image that is followed.
                    items:
                      description: FollowedImage is the stored state of one of a workload's
                        images.
                      properties:
                        candidates:
                          description: Candidates lists the builds that may become
                            Target, the oldest first. It is empty if Target is the
                            only one.
                          items:
                            description: Candidate is a build that an image's rule
                              has named, and that may be delivered once it has passed
                              the policy's gates.
                            properties:
                              build:
                                description: Build is the image with its digest.
                                type: string
                              rejected:
                                description: Rejected is true if the build failed
                                  in this workload, or someone undid it.
                                type: boolean
                              since:
                                description: Since is when the build was first seen.
                                format: date-time
                                type: string
                            required:
                            - build
                            - since
                            type: object
                          maxItems: 64
                          type: array
                          x-kubernetes-list-type: atomic
                        dueSince:
                          description: DueSince is when a delivery first became due.
                            It limits the wait for the workload's other tags to settle.
                          format: date-time
                          type: string
                        earlier:
                          description: Earlier lists the last builds that worked and
                            were then replaced, the oldest first.
                          items:
                            type: string
                          maxItems: 64
                          type: array
                          x-kubernetes-list-type: atomic
                        gated:
                          description: 'Gated is true if the tag may name a build
                            that must not run here: the policy has after, verify or
                            approval, or the workload is held.'
                          type: boolean
                        good:
                          description: Good is the last build on which a pod was ready.
                          type: string
                        goodNodes:
                          description: GoodNodes lists nodes that ran the workload
                            when the last rollout began, and therefore have a copy
                            of the build in Good.
                          items:
                            type: string
                          maxItems: 64
                          type: array
                          x-kubernetes-list-type: atomic
                        health:
                          description: Health says how long the workload was healthy
                            on its last builds. It is kept only if another policy
                            or a receiver may ask for it.
                          items:
                            description: BuildHealth says how long a workload has
                              been healthy on one build.
                            properties:
                              announced:
                                description: Announced is true once the Event Proven
                                  has been recorded.
                                type: boolean
                              build:
                                description: Build is the image with its digest.
                                type: string
                              ended:
                                description: Ended is when the last healthy period
                                  ended.
                                format: date-time
                                type: string
                              longestSeconds:
                                description: LongestSeconds is the length of the longest
                                  healthy period that has ended.
                                format: int32
                                type: integer
                              ranPods:
                                description: RanPods is false for a CronJob until
                                  one of its Jobs has succeeded on the build.
                                type: boolean
                              since:
                                description: Since is when the present healthy period
                                  began. It is unset if the workload is not healthy
                                  on the build now.
                                format: date-time
                                type: string
                              withdrawn:
                                description: Withdrawn is true if the workload was
                                  taken back from the build. It then proves nothing.
                                type: boolean
                            required:
                            - build
                            type: object
                          maxItems: 64
                          type: array
                          x-kubernetes-list-type: atomic
                        hold:
                          description: Hold prevents a rollout to Target until the
                            tag moves.
                          properties:
                            blocksFor:
                              description: BlocksFor names the policy, as namespace/name,
                                whose other workloads must not get the build either.
                              type: string
                            cause:
                              description: Cause says why the build's pods failed,
                                if they did.
                              maxLength: 64
                              type: string
                            companion:
                              description: |-
                                Companion is true if the build failed in a rollout that also changed other images. The hold then ends when the tag of any of
                                those images moves.
                              type: boolean
                            message:
                              description: Message is the message that the policy's
                                status shows for the workload.
                              type: string
                            since:
                              description: Since is when the hold began.
                              format: date-time
                              type: string
                            source:
                              description: Source is the UID of the record of the
                                workload in which the build failed, if that is a different
                                workload.
                              type: string
                            state:
                              description: State is the state that the policy's status
                                shows for the workload.
                              type: string
                          required:
                          - since
                          - state
                          type: object
                        image:
                          description: Image is the image as its author wrote it.
                          type: string
                        obstacle:
                          description: Obstacle is set once a rollout to Target has
                            been taken back through no fault of the image.
                          properties:
                            config:
                              description: Config is what was absent or had changed,
                                for the causes MissingConfig and ConfigChanged.
                              properties:
                                key:
                                  description: Key is set if the pod needs one key
                                    of the object.
                                  maxLength: 253
                                  type: string
                                kind:
                                  description: Kind is Secret, ConfigMap or PersistentVolumeClaim.
                                  maxLength: 32
                                  type: string
                                name:
                                  description: Name is the object's name.
                                  maxLength: 253
                                  type: string
                              required:
                              - kind
                              - name
                              type: object
                            failures:
                              description: Failures counts the rollouts of this build
                                that were taken back.
                              format: int32
                              maximum: 1000
                              minimum: 0
                              type: integer
                            node:
                              description: Node is the node on which the pod failed,
                                for the cause BadNode.
                              maxLength: 253
                              type: string
                            seen:
                              description: Seen is true if the obstacle has been seen
                                since the last of them. The rollout is tried again
                                as soon as it is seen to be gone.
                              type: boolean
                          required:
                          - failures
                          type: object
                        pin:
                          description: Pin is the build that the template named when
                            it was last seen. A different build means that someone
                            else changed the template.
                          type: string
                        pruned:
                          description: Pruned lists the builds that the registry no
                            longer has.
                          items:
                            description: KnownBuild is a build, with the time at which
                              it was recorded.
                            properties:
                              build:
                                description: Build is the image with its digest.
                                type: string
                              revision:
                                description: Revision is the hash that a controller
                                  puts in the labels of a revision's pods. It is empty
                                  for a CronJob.
                                type: string
                              since:
                                description: Since is when the entry was made.
                                format: date-time
                                type: string
                            required:
                            - build
                            - since
                            type: object
                          maxItems: 64
                          type: array
                          x-kubernetes-list-type: atomic
                        reached:
                          description: Reached is when all pods were found to run
                            Target.
                          format: date-time
                          type: string
                        released:
                          description: Released is when a hold was last removed although
                            the tag had not moved.
                          format: date-time
                          type: string
                        retry:
                          description: Retry identifies the values of the shipkeeper.dev/retry
                            annotations that were last seen.
                          type: string
                        revisions:
                          description: Revisions lists the build of each revision
                            that has no pin, the oldest first.
                          items:
                            description: KnownBuild is a build, with the time at which
                              it was recorded.
                            properties:
                              build:
                                description: Build is the image with its digest.
                                type: string
                              revision:
                                description: Revision is the hash that a controller
                                  puts in the labels of a revision's pods. It is empty
                                  for a CronJob.
                                type: string
                              since:
                                description: Since is when the entry was made.
                                format: date-time
                                type: string
                            required:
                            - build
                            - since
                            type: object
                          maxItems: 64
                          type: array
                          x-kubernetes-list-type: atomic
                        setAside:
                          description: SetAside keeps the hold of the earlier Target,
                            while the annotation shipkeeper.dev/hold names another
                            build.
                          properties:
                            build:
                              description: Build is the image with its digest.
                              type: string
                            hold:
                              description: Hold is the reason.
                              properties:
                                blocksFor:
                                  description: BlocksFor names the policy, as namespace/name,
                                    whose other workloads must not get the build either.
                                  type: string
                                cause:
                                  description: Cause says why the build's pods failed,
                                    if they did.
                                  maxLength: 64
                                  type: string
                                companion:
                                  description: |-
                                    Companion is true if the build failed in a rollout that also changed other images. The hold then ends when the tag of any of
                                    those images moves.
                                  type: boolean
                                message:
                                  description: Message is the message that the policy's
                                    status shows for the workload.
                                  type: string
                                since:
                                  description: Since is when the hold began.
                                  format: date-time
                                  type: string
                                source:
                                  description: Source is the UID of the record of
                                    the workload in which the build failed, if that
                                    is a different workload.
                                  type: string
                                state:
                                  description: State is the state that the policy's
                                    status shows for the workload.
                                  type: string
                              required:
                              - since
                              - state
                              type: object
                          required:
                          - build
                          - hold
                          type: object
                        since:
                          description: Since is when the tag was first seen pointing
                            to Target.
                          format: date-time
                          type: string
                        target:
                          description: Target is the build that the workload should
                            run next. Without Candidates, it is what the tag pointed
                            to at the last check.
                          type: string
                        templates:
                          description: |-
                            Templates lists the hashes of the workload's recent templates, the oldest first. A return to one of them is treated as a rollout
                            undo.
                          items:
                            type: string
                          maxItems: 64
                          type: array
                          x-kubernetes-list-type: atomic
                        unfollowed:
                          description: |-
                            Unfollowed is when the last policy stopped following the image. The entry is kept while the tag points to a build that is
                            not safe to run.
                          format: date-time
                          type: string
                        waiting:
                          description: Waiting is set while a build waits at a gate.
                          properties:
                            announced:
                              description: Announced is true once an Event has said
                                so.
                              type: boolean
                            build:
                              description: Build is the image with its digest.
                              type: string
                            state:
                              description: State says which gate it waits at.
                              type: string
                          required:
                          - build
                          - state
                          type: object
                      required:
                      - image
                      type: object
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                  judgingUntil:
                    description: JudgingUntil is set while a rollout is being verified.
                      Until that time, no CrashLoopPolicy removes the workload's pods.
                    format: date-time
                    type: string
                  probation:
                    description: |-
                      Probation is the last finished rollout, kept for as long as a failure would still roll it back. It does not count against
                      maxConcurrent.
                    properties:
                      applied:
                        description: Applied is when the changes were first seen in
                          the template.
                        format: date-time
                        type: string
                      changes:
                        description: Changes lists the pins to write.
                        items:
                          description: ImageChange is a change to one image's pin.
                            An empty build means that there is no pin.
                          properties:
                            from:
                              description: From is the pin before the rollout.
                              type: string
                            fromLabels:
                              description: FromLabels is how From was stored, so that
                                a rollback restores exactly the same template.
                              type: string
                            image:
                              description: Image is the image as its author wrote
                                it.
                              type: string
                            kept:
                              description: Kept is true if the pods already run the
                                build in To.
                              type: boolean
                            to:
                              description: To is the pin to write.
                              type: string
                            toLabels:
                              description: ToLabels is how to store To.
                              type: string
                          required:
                          - image
                          type: object
                        maxItems: 256
                        type: array
                        x-kubernetes-list-type: atomic
                      edited:
                        description: Edited is true once someone else has changed
                          the template's settings during the rollout.
                        type: boolean
                      pausedSince:
                        description: PausedSince is set while the rollout waits for
                          a person to resume or promote it.
                        format: date-time
                        type: string
                      phase:
                        description: Phase is Delivering, RollingBack, or Replacing
                          for a pod that missed admission.
                        type: string
                      pod:
                        description: Pod is the UID of the pod that is being replaced,
                          or of the pod on a bad node that a stalled rollout waits
                          for.
                        type: string
                      policy:
                        description: Policy is the ImageWatch, as namespace/name.
                        type: string
                      previousStamp:
                        description: PreviousStamp is the value of the restart annotation
                          that a rollback restores.
                        type: string
                      ready:
                        description: Ready is how many new pods were ready when the
                          timeout last expired. The timer restarts if more pods have
                          become ready since then.
                        format: int32
                        type: integer
                      repeated:
                        description: Repeated is true for the second attempt at a
                          rollout. There is no third.
                        type: boolean
                      resources:
                        description: Resources is the hash of that template's requests
                          and limits.
                        type: string
                      settings:
                        description: Settings is the hash of that template without
                          its pins, restart annotations and resources.
                        type: string
                      since:
                        description: Since is when the phase began.
                        format: date-time
                        type: string
                      slotReleased:
                        description: SlotReleased is true while a paused or stalled
                          rollout does not count against maxConcurrent.
                        type: boolean
                      stalled:
                        description: Stalled is true while the rollout makes no progress.
                          Pods that it creates later are still verified.
                        type: boolean
                      stamp:
                        description: Stamp is the value to write to the restart annotation.
                          If it is empty, the annotation is removed.
                        type: string
                      template:
                        description: Template is the hash of the template when the
                          changes were first seen in it.
                        type: string
                      wasHealthy:
                        description: |-
                          WasHealthy is true if the workload was healthy before the rollout and only its images have changed, so that only the new
                          images can have caused a failure.
                        type: boolean
                    required:
                    - phase
                    - policy
                    - since
                    type: object
                  rollout:
                    description: Rollout is the action that is in progress. It counts
                      against its policy's maxConcurrent, unless slotReleased is true.
                    properties:
                      applied:
                        description: Applied is when the changes were first seen in
                          the template.
                        format: date-time
                        type: string
                      changes:
                        description: Changes lists the pins to write.
                        items:
                          description: ImageChange is a change to one image's pin.
                            An empty build means that there is no pin.
                          properties:
                            from:
                              description: From is the pin before the rollout.
                              type: string
                            fromLabels:
                              description: FromLabels is how From was stored, so that
                                a rollback restores exactly the same template.
                              type: string
                            image:
                              description: Image is the image as its author wrote
                                it.
                              type: string
                            kept:
                              description: Kept is true if the pods already run the
                                build in To.
                              type: boolean
                            to:
                              description: To is the pin to write.
                              type: string
                            toLabels:
                              description: ToLabels is how to store To.
                              type: string
                          required:
                          - image
                          type: object
                        maxItems: 256
                        type: array
                        x-kubernetes-list-type: atomic
                      edited:
                        description: Edited is true once someone else has changed
                          the template's settings during the rollout.
                        type: boolean
                      pausedSince:
                        description: PausedSince is set while the rollout waits for
                          a person to resume or promote it.
                        format: date-time
                        type: string
                      phase:
                        description: Phase is Delivering, RollingBack, or Replacing
                          for a pod that missed admission.
                        type: string
                      pod:
                        description: Pod is the UID of the pod that is being replaced,
                          or of the pod on a bad node that a stalled rollout waits
                          for.
                        type: string
                      policy:
                        description: Policy is the ImageWatch, as namespace/name.
                        type: string
                      previousStamp:
                        description: PreviousStamp is the value of the restart annotation
                          that a rollback restores.
                        type: string
                      ready:
                        description: Ready is how many new pods were ready when the
                          timeout last expired. The timer restarts if more pods have
                          become ready since then.
                        format: int32
                        type: integer
                      repeated:
                        description: Repeated is true for the second attempt at a
                          rollout. There is no third.
                        type: boolean
                      resources:
                        description: Resources is the hash of that template's requests
                          and limits.
                        type: string
                      settings:
                        description: Settings is the hash of that template without
                          its pins, restart annotations and resources.
                        type: string
                      since:
                        description: Since is when the phase began.
                        format: date-time
                        type: string
                      slotReleased:
                        description: SlotReleased is true while a paused or stalled
                          rollout does not count against maxConcurrent.
                        type: boolean
                      stalled:
                        description: Stalled is true while the rollout makes no progress.
                          Pods that it creates later are still verified.
                        type: boolean
                      stamp:
                        description: Stamp is the value to write to the restart annotation.
                          If it is empty, the annotation is removed.
                        type: string
                      template:
                        description: Template is the hash of the template when the
                          changes were first seen in it.
                        type: string
                      wasHealthy:
                        description: |-
                          WasHealthy is true if the workload was healthy before the rollout and only its images have changed, so that only the new
                          images can have caused a failure.
                        type: boolean
                    required:
                    - phase
                    - policy
                    - since
                    type: object
                  written:
                    description: Written is the time of the last write to the template.
                    format: date-time
                    type: string
                type: object
              report:
                description: Report is set only in a record that belongs to no workload,
                  and that has no other section.
                properties:
                  kind:
                    description: Kind is the policy's kind.
                    maxLength: 64
                    type: string
                  mandatory:
                    description: Mandatory is true if the policy is mandatory.
                    type: boolean
                  mode:
                    description: Mode is the policy's mode.
                    enum:
                    - Enforce
                    - Preview
                    type: string
                  name:
                    description: Name is the policy's name.
                    maxLength: 253
                    type: string
                  namespace:
                    description: Namespace is the policy's namespace.
                    maxLength: 63
                    type: string
                  status:
                    description: Status is the status that the policy would have if
                      it selected only this namespace.
                    properties:
                      conditions:
                        description: Conditions holds Ready, Reconciling, Stalled,
                          Degraded and the kind's own conditions.
                        items:
                          description: Condition contains details for one aspect of
                            the current state of this API Resource.
                          properties:
                            lastTransitionTime:
                              description: |-
                                lastTransitionTime is the last time the condition transitioned from one status to another.
                                This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                              format: date-time
                              type: string
                            message:
                              description: |-
                                message is a human readable message indicating details about the transition.
                                This may be an empty string.
                              maxLength: 32768
                              type: string
                            observedGeneration:
                              description: |-
                                observedGeneration represents the .metadata.generation that the condition was set based upon.
                                For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                                with respect to the current state of the instance.
                              format: int64
                              minimum: 0
                              type: integer
                            reason:
                              description: |-
                                reason contains a programmatic identifier indicating the reason for the condition's last transition.
                                Producers of specific condition types may define expected values and meanings for this field,
                                and whether the values are considered a guaranteed API.
                                The value should be a CamelCase string.
                                This field may not be empty.
                              maxLength: 1024
                              minLength: 1
                              pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                              type: string
                            status:
                              description: status of the condition, one of True, False,
                                Unknown.
                              enum:
                              - "True"
                              - "False"
                              - Unknown
                              type: string
                            type:
                              description: type of condition in CamelCase or in foo.example.com/CamelCase.
                              maxLength: 316
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                              type: string
                          required:
                          - lastTransitionTime
                          - message
                          - reason
                          - status
                          - type
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - type
                        x-kubernetes-list-type: map
                      counts:
                        additionalProperties:
                          format: int32
                          type: integer
                        description: Counts is the exact number of targets in each
                          state.
                        type: object
                      lastHandledCheck:
                        description: LastHandledCheck is the last value of the shipkeeper.dev/check
                          annotation that the operator has handled.
                        type: string
                      lastHandledRetry:
                        description: LastHandledRetry is the last value of the shipkeeper.dev/retry
                          annotation that the operator has handled.
                        type: string
                      lastOutage:
                        description: LastOutage is the last shared outage that the
                          policy's receivers were to be told of.
                        properties:
                          action:
                            description: Action says what was done.
                            maxLength: 64
                            type: string
                          builds:
                            description: Builds lists the images that the action changed.
                            items:
                              description: BuildChange is a move from one build of
                                an image to another. A build is written as repository:tag@digest.
                              properties:
                                from:
                                  description: From is empty if the earlier build
                                    is not known.
                                  maxLength: 512
                                  type: string
                                to:
                                  description: To is empty if a rollback returns to
                                    a build that is not known.
                                  maxLength: 512
                                  type: string
                              type: object
                            maxItems: 4
                            type: array
                            x-kubernetes-list-type: atomic
                          cause:
                            description: Cause says why it was done or, if it failed
                              for a known cause, why it failed.
                            maxLength: 64
                            type: string
                          ended:
                            description: Ended is when the result was found, if that
                              was later.
                            format: date-time
                            type: string
                          firing:
                            description: Firing names the Secret of each Alertmanager
                              that has this as an alert, which is still to be resolved.
                            items:
                              maxLength: 253
                              type: string
                            maxItems: 8
                            type: array
                            x-kubernetes-list-type: atomic
                          kind:
                            description: Kind is the policy's kind.
                            maxLength: 64
                            type: string
                          messages:
                            description: Messages describes the action's first step
                              and its last ones.
                            items:
                              maxLength: 512
                              type: string
                            maxItems: 4
                            type: array
                            x-kubernetes-list-type: atomic
                          policy:
                            description: Policy is the policy's namespace and name.
                            maxLength: 320
                            type: string
                          result:
                            description: Result says what came of it.
                            maxLength: 32
                            type: string
                          time:
                            description: Time is when the action began. No two entries
                              of a history have the same.
                            format: date-time
                            type: string
                          unsent:
                            description: Unsent names the Secret of each receiver
                              that is still to be told.
                            items:
                              maxLength: 253
                              type: string
                            maxItems: 8
                            type: array
                            x-kubernetes-list-type: atomic
                          warning:
                            description: Warning is true if a person should know of
                              it.
                            type: boolean
                        required:
                        - action
                        - kind
                        - result
                        - time
                        type: object
                      lease:
                        description: Lease is the namespace and name of the operator's
                          Lease. This status is current only while that has a holder.
                        type: string
                      matched:
                        description: Matched is how many targets the policy selects,
                          not counting those that opted out.
                        format: int32
                        type: integer
                      observedGeneration:
                        description: ObservedGeneration is the generation that this
                          status describes.
                        format: int64
                        type: integer
                      targets:
                        description: Targets lists up to 50 targets. Those with problems
                          come first.
                        items:
                          description: TargetStatus is the state of one node or workload.
                          properties:
                            cause:
                              description: Cause says why the target's pods fail.
                                It is empty if they do not, or if the cause is not
                                known.
                              maxLength: 64
                              type: string
                            kind:
                              description: Kind is the target's kind.
                              type: string
                            message:
                              description: Message gives the cause and, where there
                                is one, the next step.
                              type: string
                            name:
                              description: Name is the target's name.
                              type: string
                            namespace:
                              description: Namespace is the target's namespace. It
                                is empty for a node.
                              type: string
                            since:
                              description: Since is when the target entered this state.
                              format: date-time
                              type: string
                            state:
                              description: State is what the policy found.
                              type: string
                          required:
                          - kind
                          - name
                          - since
                          - state
                          type: object
                        maxItems: 50
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  suspend:
                    description: Suspend is true if the policy is suspended.
                    type: boolean
                required:
                - kind
                - name
                - namespace
                - status
                type: object
              resources:
                description: Resources is the state that a ResourceDefaultPolicy stores.
                properties:
                  defaults:
                    description: |-
                      Defaults lists the values of the recent writes, in the format of the annotation shipkeeper.dev/defaulted. It is kept here
                      because applying a manifest may remove that annotation.
                    maxLength: 16384
                    type: string
                  fingerprint:
                    description: Fingerprint is a hash of the policies' rules at the
                      time of the last write.
                    maxLength: 64
                    type: string
                  generation:
                    description: Generation is the workload's generation before the
                      last write.
                    format: int64
                    type: integer
                  patchedAt:
                    description: PatchedAt is the time of the last write.
                    format: date-time
                    type: string
                  patches:
                    description: Patches counts the recent writes of the same defaults.
                      More than one means that something undid them.
                    format: int32
                    maximum: 1000
                    minimum: 0
                    type: integer
                  retry:
                    description: Retry identifies the values of the shipkeeper.dev/retry
                      annotations that were last seen.
                    maxLength: 128
                    type: string
                  slot:
                    description: Slot names a policy as namespace/name. The write
                      counts against that policy's maxConcurrent until its rollout
                      has finished.
                    maxLength: 317
                    type: string
                  written:
                    description: Written is false while the last write has been counted
                      but is not known to have succeeded. Release 0.1.0 did not set
                      it.
                    type: boolean
                required:
                - fingerprint
                - generation
                - patchedAt
                - patches
                type: object
              usage:
                description: Usage is what a ResourceDefaultPolicy has measured.
                properties:
                  aboveLimit:
                    description: AboveLimit lists the containers that were seen to
                      use more memory than a default limit.
                    items:
                      description: MemoryUse is one reading of a container's memory.
                      properties:
                        bytes:
                          description: Bytes is the largest working set among the
                            workload's pods.
                          format: int64
                          type: integer
                        container:
                          description: Container is the container's name.
                          maxLength: 63
                          type: string
                      required:
                      - bytes
                      - container
                      type: object
                    maxItems: 10
                    type: array
                    x-kubernetes-list-type: atomic
                  containers:
                    description: Containers holds the last week of each container
                      that a rule with measured matches.
                    items:
                      description: ContainerUsage is the use of one container, over
                        all of a workload's pods.
                      properties:
                        cpuRequest:
                          description: CPURequest is the request that fits the use,
                            in thousandths of a core, before any policy's min and
                            max.
                          format: int64
                          type: integer
                        days:
                          description: Days holds today and the seven days before,
                            the oldest first. A day with no reading is left out.
                          items:
                            description: DailyUsage sums up the readings of one container
                              that were saved on one day.
                            properties:
                              cpu:
                                description: |-
                                  CPU is a histogram. It holds two unsigned varints for each bucket that is not empty: the bucket's number n, and how many
                                  readings were at most 1.05^n thousandths of a core and did not fit the bucket before.
                                format: byte
                                maxLength: 2400
                                type: string
                              day:
                                description: Day counts the days since 1 January 1970,
                                  in UTC.
                                format: int32
                                type: integer
                              peakMemory:
                                description: PeakMemory is the largest working set,
                                  in bytes.
                                format: int64
                                type: integer
                              seconds:
                                description: Seconds is for how long the container
                                  was measured.
                                format: int32
                                type: integer
                            required:
                            - day
                            - peakMemory
                            - seconds
                            type: object
                          maxItems: 8
                          type: array
                          x-kubernetes-list-type: atomic
                        memoryRequest:
                          description: MemoryRequest is the same for memory, in bytes.
                          format: int64
                          type: integer
                        name:
                          description: Name is the container's name.
                          maxLength: 63
                          type: string
                      required:
                      - cpuRequest
                      - days
                      - memoryRequest
                      - name
                      type: object
                    maxItems: 10
                    type: array
                    x-kubernetes-list-type: atomic
                  savedAt:
                    description: SavedAt is when readings were last added to Containers.
                    format: date-time
                    type: string
                type: object
            required:
            - format
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: shipkeeper
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
  name: shipkeeper-edit
rules:
- apiGroups:
  - shipkeeper.dev
  resources:
  - crashlooppolicies
  - imagewatches
  - resourcedefaultpolicies
  - taintpolicies
  verbs:
  - create
  - update
  - patch
  - delete
  - deletecollection
- apiGroups:
  - shipkeeper.dev
  resources:
  - workloadrecords
  verbs:
  - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: shipkeeper
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: shipkeeper-view
rules:
- apiGroups:
  - shipkeeper.dev
  resources:
  - crashlooppolicies
  - imagewatches
  - resourcedefaultpolicies
  - taintpolicies
  - workloadrecords
  verbs:
  - get
  - list
  - watch
