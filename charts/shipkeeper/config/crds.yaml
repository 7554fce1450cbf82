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
        description: 'CrashLoopPolicy gets crash-looping pods running again: fresh
          secrets, a new pod, another node.'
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
            description: Spec is what the policy asks for.
            properties:
              backoff:
                default: 1m
                description: Backoff is the wait after an attempt. It doubles with
                  each failed one.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: write a duration in s, m or h, such as 30s, 5m or 24h for
                    a day
                  rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
              containers:
                description: 'Containers lists patterns for the containers whose restarts
                  count. Omitted: all, init containers and sidecars too.'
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
              maxAttempts:
                default: 3
                description: MaxAttempts is how many attempts may fail before the
                  pod is left for a person to debug.
                format: int32
                maximum: 100
                minimum: 1
                type: integer
              maxConcurrent:
                default: 3
                description: MaxConcurrent is how many workloads the policy works
                  on at a time.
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
                  NamespaceSelector chooses namespaces by label, and is allowed in admin namespaces only.
                  It never reaches kube-* or openshift-*. Omitted: the policy's own namespace.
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
              placement:
                default: AnotherNode
                description: Placement is AnotherNode to steer the replacement off
                  the nodes where the pod failed, or Anywhere.
                enum:
                - AnotherNode
                - Anywhere
                type: string
              priority:
                default: 0
                description: |-
                  Priority decides between overlapping policies: a policy in the target's own namespace wins,
                  then the higher priority, then the older policy, then the first by name.
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
              removal:
                default: Evict
                description: Removal is Evict to respect disruption budgets, or Delete
                  to ignore them.
                enum:
                - Evict
                - Delete
                type: string
              restartThreshold:
                default: 5
                description: RestartThreshold is how many restarts, since the container
                  last ran for stableAfter, make a loop.
                format: int32
                maximum: 1000000
                minimum: 1
                type: integer
              secrets:
                description: 'Secrets says how to renew the pod''s Secrets before
                  it is replaced. Omitted: Secrets are left alone.'
                properties:
                  recreate:
                    description: Recreate names the Secrets that may be deleted for
                      their provider to write anew.
                    properties:
                      selector:
                        description: Selector matches the labels of those Secrets.
                          It may not be empty.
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
                    description: Refresh first asks each Secret's operator to sync
                      it again.
                    type: boolean
                  timeout:
                    default: 1m
                    description: Timeout is how long a provider has to deliver.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: write a duration in s, m or h, such as 30s, 5m or 24h
                        for a day
                      rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                type: object
              stableAfter:
                default: 10m
                description: StableAfter is how long a container must run for its
                  earlier restarts to be forgotten.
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
                description: 'Workloads narrows the choice: every field given must
                  match. Omitted: all workloads.'
                properties:
                  excludeNames:
                    description: ExcludeNames lists patterns for names to leave out.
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
                    description: 'Kinds lists workload kinds, as Kind or Kind.group:
                      Deployment, Rollout.argoproj.io.'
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
                      which * matches any run of characters.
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
                    description: OptOutLabel is a label key. A workload or pod that
                      has it, whatever its value, is left alone.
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
            description: Status is what the policy found and did.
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
                description: LastHandledCheck is the value of the shipkeeper.dev/check
                  annotation that this status answers.
                type: string
              lastHandledRetry:
                description: LastHandledRetry is the value of the shipkeeper.dev/retry
                  annotation that this status answers.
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
                description: Targets lists up to 50 targets, problems first.
                items:
                  description: TargetStatus is the state of one node or workload.
                  properties:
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
                      description: Namespace is the target's namespace. A node has
                        none.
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
        description: ImageWatch rolls a workload when its image's tag moves, and rolls
          it back if the new image is bad.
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
            description: Spec is what the policy asks for.
            properties:
              images:
                description: Images lists the rules. The first one that matches a
                  container's image applies.
                items:
                  description: ImageRule matches images, and says how they move.
                  properties:
                    repository:
                      description: 'Repository is a pattern for the image''s repository.
                        Omitted: any.'
                      maxLength: 512
                      minLength: 1
                      type: string
                    semver:
                      description: Semver is a range, such as ~7.4. The image moves
                        to the highest tag in it.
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
              maxConcurrent:
                default: 3
                description: MaxConcurrent is how many rollouts the policy has under
                  way at a time.
                format: int32
                maximum: 1000
                minimum: 1
                type: integer
              minAge:
                default: 0s
                description: MinAge is how long a tag must have held a new digest
                  before it is delivered.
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
                  NamespaceSelector chooses namespaces by label, and is allowed in admin namespaces only.
                  It never reaches kube-* or openshift-*. Omitted: the policy's own namespace.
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
              priority:
                default: 0
                description: |-
                  Priority decides between overlapping policies: a policy in the target's own namespace wins,
                  then the higher priority, then the older policy, then the first by name.
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
              restartAnnotation:
                default: shipkeeper.dev/restarted-at
                description: RestartAnnotation is the pod template annotation that
                  gets the time of each delivery.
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
                type: object
              suspend:
                default: false
                description: Suspend stops the policy from acting. It keeps its targets,
                  and undoes nothing.
                type: boolean
              windows:
                description: 'Windows lists the times at which a rollout may start.
                  They never hold back a rollback. Omitted: any time.'
                items:
                  description: Window is a recurring stretch of time.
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
                      description: Schedule is a five-field cron line for the window's
                        start.
                      maxLength: 128
                      minLength: 1
                      type: string
                    timeZone:
                      description: 'TimeZone is an IANA name, such as Europe/Berlin.
                        Omitted: UTC.'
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
                description: 'Workloads narrows the choice: every field given must
                  match. Omitted: all workloads.'
                properties:
                  excludeNames:
                    description: ExcludeNames lists patterns for names to leave out.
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
                    description: 'Kinds lists workload kinds, as Kind or Kind.group:
                      Deployment, Rollout.argoproj.io.'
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
                      which * matches any run of characters.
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
                    description: OptOutLabel is a label key. A workload or pod that
                      has it, whatever its value, is left alone.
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
                  WriteTo is Pods to pin each pod as it is created, so that the image field still equals Git's,
                  or Template to write tag@digest into the image field.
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
            description: Status is what the policy found and did.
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
                description: LastHandledCheck is the value of the shipkeeper.dev/check
                  annotation that this status answers.
                type: string
              lastHandledRetry:
                description: LastHandledRetry is the value of the shipkeeper.dev/retry
                  annotation that this status answers.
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
                description: Targets lists up to 50 targets, problems first.
                items:
                  description: TargetStatus is the state of one node or workload.
                  properties:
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
                      description: Namespace is the target's namespace. A node has
                        none.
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
            description: Spec is what the policy asks for.
            properties:
              containers:
                description: |-
                  Containers lists the rules. The first one whose names match a container applies to it, alone.
                  Init containers and sidecars count.
                items:
                  description: ContainerDefaults holds the defaults for some containers.
                    A rule with no values exempts its containers.
                  properties:
                    limits:
                      description: Limits are given to a container that lacks them,
                        unless its request is higher.
                      properties:
                        cpu:
                          description: CPU is in cores, such as 2 or 100m.
                          maxLength: 32
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                          - message: write a quantity of zero or more, such as 100m
                              or 2 for cpu, and 128Mi or 1Gi for memory and storage
                            rule: 'type(self) == int ? self >= 0 : isQuantity(self)
                              && !self.startsWith(''-'')'
                        ephemeral-storage:
                          description: EphemeralStorage is in bytes, such as 1Gi.
                          maxLength: 32
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                          - message: 'm means thousandths of a byte: write Mi, as
                              in 128Mi'
                            rule: type(self) == int || !self.endsWith('m')
                          - message: write a quantity of zero or more, such as 100m
                              or 2 for cpu, and 128Mi or 1Gi for memory and storage
                            rule: 'type(self) == int ? self >= 0 : isQuantity(self)
                              && !self.startsWith(''-'')'
                        memory:
                          description: Memory is in bytes, such as 128Mi.
                          maxLength: 32
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                          - message: 'm means thousandths of a byte: write Mi, as
                              in 128Mi'
                            rule: type(self) == int || !self.endsWith('m')
                          - message: write a quantity of zero or more, such as 100m
                              or 2 for cpu, and 128Mi or 1Gi for memory and storage
                            rule: 'type(self) == int ? self >= 0 : isQuantity(self)
                              && !self.startsWith(''-'')'
                      type: object
                    names:
                      description: 'Names lists patterns for the container''s name.
                        Omitted: any container.'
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
                      description: Requests are given to a container that has neither
                        that request nor that limit.
                      properties:
                        cpu:
                          description: CPU is in cores, such as 2 or 100m.
                          maxLength: 32
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                          - message: write a quantity of zero or more, such as 100m
                              or 2 for cpu, and 128Mi or 1Gi for memory and storage
                            rule: 'type(self) == int ? self >= 0 : isQuantity(self)
                              && !self.startsWith(''-'')'
                        ephemeral-storage:
                          description: EphemeralStorage is in bytes, such as 1Gi.
                          maxLength: 32
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                          - message: 'm means thousandths of a byte: write Mi, as
                              in 128Mi'
                            rule: type(self) == int || !self.endsWith('m')
                          - message: write a quantity of zero or more, such as 100m
                              or 2 for cpu, and 128Mi or 1Gi for memory and storage
                            rule: 'type(self) == int ? self >= 0 : isQuantity(self)
                              && !self.startsWith(''-'')'
                        memory:
                          description: Memory is in bytes, such as 128Mi.
                          maxLength: 32
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                          - message: 'm means thousandths of a byte: write Mi, as
                              in 128Mi'
                            rule: type(self) == int || !self.endsWith('m')
                          - message: write a quantity of zero or more, such as 100m
                              or 2 for cpu, and 128Mi or 1Gi for memory and storage
                            rule: 'type(self) == int ? self >= 0 : isQuantity(self)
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
              maxConcurrent:
                default: 3
                description: 'MaxConcurrent is how many rollouts the policy has under
                  way at a time, for writeTo: Template.'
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
                  NamespaceSelector chooses namespaces by label, and is allowed in admin namespaces only.
                  It never reaches kube-* or openshift-*. Omitted: the policy's own namespace.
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
              priority:
                default: 0
                description: |-
                  Priority decides between overlapping policies: a policy in the target's own namespace wins,
                  then the higher priority, then the older policy, then the first by name.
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
                description: 'Workloads narrows the choice: every field given must
                  match. Omitted: all workloads.'
                properties:
                  excludeNames:
                    description: ExcludeNames lists patterns for names to leave out.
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
                    description: 'Kinds lists workload kinds, as Kind or Kind.group:
                      Deployment, Rollout.argoproj.io.'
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
                      which * matches any run of characters.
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
                    description: OptOutLabel is a label key. A workload or pod that
                      has it, whatever its value, is left alone.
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
            description: Status is what the policy found and did.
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
                description: LastHandledCheck is the value of the shipkeeper.dev/check
                  annotation that this status answers.
                type: string
              lastHandledRetry:
                description: LastHandledRetry is the value of the shipkeeper.dev/retry
                  annotation that this status answers.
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
                description: Targets lists up to 50 targets, problems first.
                items:
                  description: TargetStatus is the state of one node or workload.
                  properties:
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
                      description: Namespace is the target's namespace. A node has
                        none.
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
        description: TaintPolicy keeps taints on nodes. It counts in an admin namespace
          only.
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
            description: Spec is what the policy asks for.
            properties:
              deletionPolicy:
                default: Remove
                description: DeletionPolicy is Remove to lift the taints when the
                  policy is deleted, or Keep to leave them, unowned.
                enum:
                - Remove
                - Keep
                type: string
              existingTaints:
                default: Respect
                description: |-
                  ExistingTaints is Respect to leave alone a taint of the same key and effect that someone else set,
                  or Adopt to take it over. A Startup gate always adopts.
                enum:
                - Respect
                - Adopt
                type: string
              lifecycle:
                default: Continuous
                description: |-
                  Lifecycle is Continuous to follow a node for ever, or Startup for a gate on joining nodes:
                  once lifted from a node, it is never added there again.
                enum:
                - Continuous
                - Startup
                type: string
              maxNoExecuteNodes:
                anyOf:
                - type: integer
                - type: string
                default: 20%
                description: |-
                  MaxNoExecuteNodes is a number, or a share of all nodes rounded up. While more nodes than this call for
                  a NoExecute taint, from this policy and the others together, this policy gives one to no further node.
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
                  MaxTaintedNodes is a number, or a share of the selected nodes rounded up. While more nodes than this
                  call for the taints, no further node gets them. Omitted: no cap.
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
                description: Nodes chooses the nodes. Every field given must match.
                properties:
                  names:
                    description: Names lists patterns for the node's name, in which
                      * matches any run of characters.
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
              priority:
                default: 0
                description: |-
                  Priority decides between overlapping policies: a policy in the target's own namespace wins,
                  then the higher priority, then the older policy, then the first by name.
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
                        NoExecute evicts regardless of disruption budgets.
                      enum:
                      - NoSchedule
                      - PreferNoSchedule
                      - NoExecute
                      type: string
                    key:
                      description: |-
                        Key is the taint's key. Keys that Kubernetes or an autoscaler manages are refused.
                        For a key under readiness.k8s.io/, give that as keyPrefix and the rest here.
                      maxLength: 317
                      type: string
                      x-kubernetes-validations:
                      - message: 'Kubernetes or an autoscaler manages this key: use
                          one under a domain of your own, such as example.com/dedicated'
                        rule: '!self.matches(''^(([^/]*[.])?(kubernetes[.]io|k8s[.]io|karpenter[.]sh)/|(ToBeDeletedBy|DeletionCandidateOf)ClusterAutoscaler$)'')
                          || self.matches(''^(node-role|(startup|status)-taint[.]cluster-autoscaler)[.]kubernetes[.]io/'')'
                      - message: 'write a key such as example.com/name: an optional
                          lower-case domain and a slash, then up to 63 letters, digits,
                          ''-'', ''_'' or ''.'''
                        rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$')
                    keyPrefix:
                      description: |-
                        KeyPrefix is put before the key, which must then have no domain. With readiness.k8s.io/,
                        Karpenter expects the taint to leave a new node, and launches no other node meanwhile.
                      enum:
                      - readiness.k8s.io/
                      type: string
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
              when:
                description: 'When keeps the taints on a node only while any entry
                  holds. Omitted: always.'
                items:
                  description: Trigger is something about a node that calls for the
                    taints.
                  properties:
                    condition:
                      description: Condition holds while a condition of the node has
                        one of the given statuses.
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
                      description: DaemonSetNotReady holds while a DaemonSet that
                        targets the node has no ready pod there.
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
                      description: For is how long a change must last before the taints
                        follow it, in either direction.
                      maxLength: 32
                      type: string
                      x-kubernetes-validations:
                      - message: write a duration in s, m or h, such as 30s, 5m or
                          24h for a day
                        rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                  type: object
                  x-kubernetes-validations:
                  - message: give either condition or daemonSetNotReady; for both,
                      write two entries
                    rule: has(self.condition) != has(self.daemonSetNotReady)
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
            description: Status is what the policy found and did.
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
                description: LastHandledCheck is the value of the shipkeeper.dev/check
                  annotation that this status answers.
                type: string
              lastHandledRetry:
                description: LastHandledRetry is the value of the shipkeeper.dev/retry
                  annotation that this status answers.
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
                description: Targets lists up to 50 targets, problems first.
                items:
                  description: TargetStatus is the state of one node or workload.
                  properties:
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
                      description: Namespace is the target's namespace. A node has
                        none.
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
        description: 'WorkloadRecord is the operator''s memory of one workload. It
          is internal: nobody writes one by hand.'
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
            description: Spec is what the operator remembers.
            properties:
              crashLoop:
                description: CrashLoop is what a CrashLoopPolicy remembers.
                properties:
                  attempt:
                    description: Attempt is the attempt under way.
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
                          Blocked says why the attempt could not go on: a refused removal, a lasting error or a late replacement.
                          A blocked attempt does not count against maxConcurrent.
                        maxLength: 1024
                        type: string
                      phase:
                        description: Phase is how far the attempt has come.
                        enum:
                        - Renewing
                        - Due
                        - Removing
                        - Replacing
                        - Watching
                        type: string
                      podUID:
                        description: PodUID identifies the looping pod.
                        maxLength: 64
                        type: string
                      policy:
                        description: Policy is the namespace and name of the policy
                          whose maxConcurrent the attempt counts against.
                        maxLength: 320
                        type: string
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
                                  description: Digest stands for the Secret as it
                                    was before the action. It is of no use without
                                    access to the Secret.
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
                                  description: Phase is how far the renewal has come.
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
                      vacancy:
                        description: Vacancy tells the replacement from the pods that
                          were there before.
                        properties:
                          name:
                            description: 'Name is the name that the replacement must
                              have: a StatefulSet reuses it.'
                            maxLength: 253
                            type: string
                          newest:
                            description: Newest is when the workload's newest pod
                              was created, by the API server's clock.
                            format: date-time
                            type: string
                          newestPods:
                            description: NewestPods lists the pods that were created
                              in that second.
                            items:
                              maxLength: 64
                              type: string
                            maxItems: 64
                            type: array
                            x-kubernetes-list-type: atomic
                          node:
                            description: 'Node is the node that the replacement must
                              run on: a DaemonSet''s pod belongs to it.'
                            maxLength: 253
                            type: string
                          replicas:
                            description: Replicas is how many pods the workload wanted.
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
                  failedAttempts:
                    description: FailedAttempts counts the attempts that did not end
                      in a stable pod.
                    format: int32
                    maximum: 1000000
                    minimum: 0
                    type: integer
                  failedNodes:
                    description: FailedNodes lists the nodes where a pod looped, the
                      latest last.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  inputs:
                    description: Inputs stands for the data of the pod's Secrets and
                      ConfigMaps since the policy gave up.
                    items:
                      description: Fingerprint stands for the data of a Secret or
                        ConfigMap that a pod uses.
                      properties:
                        digest:
                          description: |-
                            Digest stands for the data. It is of no use without access to the object, and empty while a renewal is under way
                            and for a Secret that the Secrets Store CSI driver writes.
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
                          description: Renewal stands for the last renewal that Shipkeeper
                            asked of the Secret's provider.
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
                    description: LastAttemptEnd is when the back-off began.
                    format: date-time
                    type: string
                  lastCrash:
                    description: LastCrash is the crash that began or ended the latest
                      attempt.
                    properties:
                      container:
                        description: Container is the container's name.
                        maxLength: 253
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
                      pod:
                        description: Pod is the pod's name.
                        maxLength: 253
                        type: string
                      reason:
                        description: Reason is the kubelet's word for the exit, such
                          as Error or OOMKilled.
                        maxLength: 64
                        type: string
                    required:
                    - container
                    - exitCode
                    - pod
                    type: object
                  oneMore:
                    description: OneMore allows an attempt beyond maxAttempts, because
                      a Secret or ConfigMap changed.
                    type: boolean
                  quietSince:
                    description: QuietSince is when the last pod with recent restarts
                      went away or became stable.
                    format: date-time
                    type: string
                  recoveredAt:
                    description: RecoveredAt is when the workload was seen to be cured.
                    format: date-time
                    type: string
                  retryToken:
                    description: RetryToken stands for the last values of the retry
                      annotations.
                    maxLength: 128
                    type: string
                  steeringMissed:
                    description: SteeringMissed is true if the latest pod that should
                      have been steered was not.
                    type: boolean
                  templateHash:
                    description: TemplateHash stands for the pod template that the
                      counts belong to.
                    maxLength: 128
                    type: string
                type: object
              format:
                description: Format is the version of this record's layout.
                format: int32
                maximum: 1000000
                minimum: 1
                type: integer
              images:
                description: Images is what an ImageWatch remembers.
                properties:
                  failedReplacements:
                    description: FailedReplacements counts the pods in a row that
                      were removed for missing admission, to no avail.
                    format: int32
                    type: integer
                  generation:
                    description: Generation is the workload's after the last write
                      to its template. An older copy of the workload is not believed.
                    format: int64
                    type: integer
                  images:
                    description: Images has an entry for each image that is followed.
                    items:
                      description: FollowedImage is what is known of one image of
                        a workload.
                      properties:
                        good:
                          description: Good is the last build on which a pod was ready.
                          type: string
                        goodNodes:
                          description: GoodNodes lists nodes that ran the workload
                            when the last delivery began, and so have a copy of Good.
                          items:
                            type: string
                          maxItems: 64
                          type: array
                          x-kubernetes-list-type: atomic
                        hold:
                          description: Hold keeps Target from being delivered, until
                            the tag moves.
                          properties:
                            blocksFor:
                              description: BlocksFor names the policy, as namespace/name,
                                whose other workloads must not get the build either.
                              type: string
                            companion:
                              description: Companion is true if the build failed together
                                with others. The hold then ends when any of their
                                tags moves.
                              type: boolean
                            message:
                              description: Message is what status says.
                              type: string
                            since:
                              description: Since is when the hold began.
                              format: date-time
                              type: string
                            source:
                              description: Source is the record of the workload in
                                which the build failed, if that is another.
                              type: string
                            state:
                              description: State is what status shows.
                              type: string
                          required:
                          - since
                          - state
                          type: object
                        image:
                          description: Image is the image as its author wrote it.
                          type: string
                        pin:
                          description: Pin is the build that the template named when
                            it was last seen. Any other is someone else's doing.
                          type: string
                        pruned:
                          description: Pruned lists the builds that the registry no
                            longer has.
                          items:
                            description: KnownBuild is a build, and when something
                              was found out about it.
                            properties:
                              build:
                                description: Build is the image with its digest.
                                type: string
                              revision:
                                description: Revision is the hash that a controller
                                  labels a revision's pods with. A CronJob's have
                                  none.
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
                          description: Released is when a hold was last lifted without
                            the tag having moved.
                          format: date-time
                          type: string
                        retry:
                          description: Retry stands for the last shipkeeper.dev/retry
                            annotations that were seen.
                          type: string
                        revisions:
                          description: Revisions lists the build of each revision
                            that has no pin, the oldest first.
                          items:
                            description: KnownBuild is a build, and when something
                              was found out about it.
                            properties:
                              build:
                                description: Build is the image with its digest.
                                type: string
                              revision:
                                description: Revision is the hash that a controller
                                  labels a revision's pods with. A CronJob's have
                                  none.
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
                        since:
                          description: Since is when the tag was first seen at Target.
                          format: date-time
                          type: string
                        target:
                          description: Target is the build that the tag named when
                            it was last checked.
                          type: string
                        templates:
                          description: Templates lists the hashes of the workload's
                            last templates, the oldest first. A return to one is an
                            undo.
                          items:
                            type: string
                          maxItems: 64
                          type: array
                          x-kubernetes-list-type: atomic
                        unfollowed:
                          description: Unfollowed is when the last policy stopped
                            following the image. The entry stays while the tag is
                            not safe to run.
                          format: date-time
                          type: string
                      required:
                      - image
                      type: object
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                  judgingUntil:
                    description: JudgingUntil is set while a rollout is being judged.
                      Until then, no CrashLoopPolicy removes its pods.
                    format: date-time
                    type: string
                  probation:
                    description: Probation is the last delivery, for as long as a
                      crash loop still takes it back. It holds no slot.
                    properties:
                      applied:
                        description: Applied is when the template was seen to hold
                          the changes.
                        format: date-time
                        type: string
                      changes:
                        description: Changes lists the pins to write.
                        items:
                          description: ImageChange is a change to one image's pin.
                            An empty build stands for no pin.
                          properties:
                            from:
                              description: From is the pin before the delivery.
                              type: string
                            fromLabels:
                              description: FromLabels is how From was stored, so that
                                a rollback restores the very same template.
                              type: string
                            image:
                              description: Image is the image as its author wrote
                                it.
                              type: string
                            kept:
                              description: Kept is true if To is the build that the
                                pods run already.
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
                        description: Pod is the pod that is being replaced.
                        type: string
                      policy:
                        description: Policy is the ImageWatch, as namespace/name.
                        type: string
                      previousStamp:
                        description: PreviousStamp is the value that a rollback restores.
                        type: string
                      ready:
                        description: Ready is how many new pods were ready when the
                          time last ran out. More since then earn more time.
                        format: int32
                        type: integer
                      repeated:
                        description: Repeated is true for the second and last try
                          at a delivery.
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
                          Pods that it makes later are still judged.
                        type: boolean
                      stamp:
                        description: Stamp is the value to give the restart annotation.
                          Empty removes it.
                        type: string
                      template:
                        description: Template is the hash of the template at that
                          time.
                        type: string
                      wasHealthy:
                        description: WasHealthy is true if nothing but the new images
                          can be the cause of a failure.
                        type: boolean
                    required:
                    - phase
                    - policy
                    - since
                    type: object
                  rollout:
                    description: Rollout is the action under way. It holds one of
                      its policy's slots, unless it has released it.
                    properties:
                      applied:
                        description: Applied is when the template was seen to hold
                          the changes.
                        format: date-time
                        type: string
                      changes:
                        description: Changes lists the pins to write.
                        items:
                          description: ImageChange is a change to one image's pin.
                            An empty build stands for no pin.
                          properties:
                            from:
                              description: From is the pin before the delivery.
                              type: string
                            fromLabels:
                              description: FromLabels is how From was stored, so that
                                a rollback restores the very same template.
                              type: string
                            image:
                              description: Image is the image as its author wrote
                                it.
                              type: string
                            kept:
                              description: Kept is true if To is the build that the
                                pods run already.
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
                        description: Pod is the pod that is being replaced.
                        type: string
                      policy:
                        description: Policy is the ImageWatch, as namespace/name.
                        type: string
                      previousStamp:
                        description: PreviousStamp is the value that a rollback restores.
                        type: string
                      ready:
                        description: Ready is how many new pods were ready when the
                          time last ran out. More since then earn more time.
                        format: int32
                        type: integer
                      repeated:
                        description: Repeated is true for the second and last try
                          at a delivery.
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
                          Pods that it makes later are still judged.
                        type: boolean
                      stamp:
                        description: Stamp is the value to give the restart annotation.
                          Empty removes it.
                        type: string
                      template:
                        description: Template is the hash of the template at that
                          time.
                        type: string
                      wasHealthy:
                        description: WasHealthy is true if nothing but the new images
                          can be the cause of a failure.
                        type: boolean
                    required:
                    - phase
                    - policy
                    - since
                    type: object
                  written:
                    description: Written is when that write was made.
                    format: date-time
                    type: string
                type: object
              resources:
                description: Resources is what a ResourceDefaultPolicy remembers.
                properties:
                  defaults:
                    description: |-
                      Defaults lists the values of the recent writes, in the form of the annotation shipkeeper.dev/defaulted,
                      which an apply may remove.
                    maxLength: 16384
                    type: string
                  fingerprint:
                    description: Fingerprint stands for the policies' rules at the
                      last write.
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
                    description: Retry stands for the shipkeeper.dev/retry annotations
                      that have been seen.
                    maxLength: 128
                    type: string
                  slot:
                    description: Slot names the policy, as namespace/name, whose maxConcurrent
                      the write counts against until its rollout has finished.
                    maxLength: 317
                    type: string
                  written:
                    description: Written is false while the last write is counted
                      and not known to have been made. Release 0.1.0 did not set it.
                    type: boolean
                required:
                - fingerprint
                - generation
                - patchedAt
                - patches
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
