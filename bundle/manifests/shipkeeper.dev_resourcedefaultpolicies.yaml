apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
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
status:
  acceptedNames:
    kind: ""
    plural: ""
  conditions: null
  storedVersions: null
