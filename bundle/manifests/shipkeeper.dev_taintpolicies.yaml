apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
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
status:
  acceptedNames:
    kind: ""
    plural: ""
  conditions: null
  storedVersions: null
