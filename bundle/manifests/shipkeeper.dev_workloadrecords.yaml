apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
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
status:
  acceptedNames:
    kind: ""
    plural: ""
  conditions: null
  storedVersions: null
