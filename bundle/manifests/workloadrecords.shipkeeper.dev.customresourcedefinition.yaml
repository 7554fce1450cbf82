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
