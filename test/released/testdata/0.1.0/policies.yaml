apiVersion: shipkeeper.dev/v1alpha1
kind: CrashLoopPolicy
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"shipkeeper.dev/v1alpha1","kind":"CrashLoopPolicy","metadata":{"annotations":{},"name":"attempts","namespace":"e2e-xlblk"},"spec":{"maxAttempts":1,"restartThreshold":1,"stableAfter":"1h","workloads":{"names":["broken","moved"]}}}
  creationTimestamp: "2026-12-26T09:34:05Z"
  generation: 1
  name: attempts
  namespace: e2e-xlblk
  uid: b160aee3-8a52-4a13-a3e7-3b972411c752
spec:
  backoff: 1m
  maxAttempts: 1
  maxConcurrent: 3
  mode: Enforce
  placement: AnotherNode
  priority: 0
  removal: Evict
  restartThreshold: 1
  stableAfter: 1h
  suspend: false
  workloads:
    names:
    - broken
    - moved
status:
  conditions:
  - lastTransitionTime: "2026-12-26T09:34:05Z"
    message: '2 matched: 1 GaveUp, 1 Remediating'
    observedGeneration: 1
    reason: Evaluated
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T09:34:05Z"
    message: ""
    observedGeneration: 1
    reason: Evaluated
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-26T09:34:05Z"
    message: ""
    observedGeneration: 1
    reason: AsExpected
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-26T09:34:10Z"
    message: 'Deployment e2e-xlblk/broken: after 1 failed attempt, container app of
      pod broken-68b968cd8d-txkld ended with exit code 1 (Error) on node node1; fix
      the cause in its template, Secrets or ConfigMaps, or set the annotation shipkeeper.dev/retry
      to try again'
    observedGeneration: 1
    reason: TargetsNeedAttention
    status: "True"
    type: Degraded
  - lastTransitionTime: "2026-12-26T09:34:07Z"
    message: 'Deployment e2e-xlblk/broken: after 1 failed attempt, container app of
      pod broken-68b968cd8d-txkld ended with exit code 1 (Error) on node node1; fix
      the cause in its template, Secrets or ConfigMaps, or set the annotation shipkeeper.dev/retry
      to try again (and 1 more)'
    observedGeneration: 1
    reason: CrashLooping
    status: "False"
    type: WorkloadsHealthy
  - lastTransitionTime: "2026-12-26T09:34:05Z"
    message: No pod is known to have missed admission
    observedGeneration: 1
    reason: AsExpected
    status: "True"
    type: AdmissionReady
  counts:
    GaveUp: 1
    Remediating: 1
  matched: 2
  observedGeneration: 1
  targets:
  - kind: Deployment
    message: after 1 failed attempt, container app of pod broken-68b968cd8d-txkld
      ended with exit code 1 (Error) on node node1; fix the cause in its template,
      Secrets or ConfigMaps, or set the annotation shipkeeper.dev/retry to try again
    name: broken
    namespace: e2e-xlblk
    since: "2026-12-26T09:34:10Z"
    state: GaveUp
  - kind: Deployment
    message: 'attempt 1 of 1: watching whether the replacement, pod moved-97bff5b4f-b4p4g,
      stays up for 1h0m0s'
    name: moved
    namespace: e2e-xlblk
    since: "2026-12-26T09:34:07Z"
    state: Remediating
---
apiVersion: shipkeeper.dev/v1alpha1
kind: ImageWatch
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"shipkeeper.dev/v1alpha1","kind":"ImageWatch","metadata":{"annotations":{},"name":"pods","namespace":"e2e-xlblk"},"spec":{"images":[{"tags":["dev"]}],"interval":"5s","maxConcurrent":1,"workloads":{"names":["site"]},"writeTo":"Pods"}}
    shipkeeper.dev/check: rqv77zvn
  creationTimestamp: "2026-12-26T09:34:06Z"
  generation: 1
  name: pods
  namespace: e2e-xlblk
  uid: 149e0211-1a21-4947-bfaa-d911b3f33f66
spec:
  images:
  - tags:
    - dev
  interval: 5s
  maxConcurrent: 1
  minAge: 0s
  mode: Enforce
  priority: 0
  restartAnnotation: shipkeeper.dev/restarted-at
  rollback:
    policy: Automatic
    timeout: 10m
  suspend: false
  workloads:
    names:
    - site
  writeTo: Pods
status:
  conditions:
  - lastTransitionTime: "2026-12-26T09:34:06Z"
    message: '1 matched: 1 RolledBack'
    observedGeneration: 1
    reason: Evaluated
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T09:34:06Z"
    message: ""
    observedGeneration: 1
    reason: Evaluated
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-26T09:34:06Z"
    message: ""
    observedGeneration: 1
    reason: AsExpected
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-26T09:35:07Z"
    message: 'Deployment e2e-xlblk/site: 10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:903de37bb3e2
      failed: container app of pod site-567f4b4679-4tpfd kept crashing. It is not
      tried again until the tag moves or shipkeeper.dev/retry is set'
    observedGeneration: 1
    reason: TargetsNeedAttention
    status: "True"
    type: Degraded
  - lastTransitionTime: "2026-12-26T09:34:36Z"
    message: 'Deployment e2e-xlblk/site: 10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:903de37bb3e2
      failed: container app of pod site-567f4b4679-4tpfd kept crashing. It is not
      tried again until the tag moves or shipkeeper.dev/retry is set'
    observedGeneration: 1
    reason: RolledBack
    status: "False"
    type: UpToDate
  - lastTransitionTime: "2026-12-26T09:34:06Z"
    message: Every registry answered its last check
    observedGeneration: 1
    reason: AsExpected
    status: "True"
    type: RegistriesReachable
  - lastTransitionTime: "2026-12-26T09:34:06Z"
    message: No pod is known to have missed admission
    observedGeneration: 1
    reason: AsExpected
    status: "True"
    type: AdmissionReady
  counts:
    RolledBack: 1
  lastHandledCheck: rqv77zvn
  matched: 1
  observedGeneration: 1
  targets:
  - kind: Deployment
    message: '10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:903de37bb3e2 failed: container
      app of pod site-567f4b4679-4tpfd kept crashing. It is not tried again until
      the tag moves or shipkeeper.dev/retry is set'
    name: site
    namespace: e2e-xlblk
    since: "2026-12-26T09:35:06Z"
    state: RolledBack
---
apiVersion: shipkeeper.dev/v1alpha1
kind: ImageWatch
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"shipkeeper.dev/v1alpha1","kind":"ImageWatch","metadata":{"annotations":{},"name":"shared","namespace":"e2e-xlblk"},"spec":{"images":[{"tags":["dev"]}],"interval":"5s","maxConcurrent":1,"workloads":{"names":["web","worker"]},"writeTo":"Pods"}}
    shipkeeper.dev/check: drsjhc6v
  creationTimestamp: "2026-12-26T09:34:06Z"
  generation: 1
  name: shared
  namespace: e2e-xlblk
  uid: b7ed1019-9287-408c-8095-290f301a00cb
spec:
  images:
  - tags:
    - dev
  interval: 5s
  maxConcurrent: 1
  minAge: 0s
  mode: Enforce
  priority: 0
  restartAnnotation: shipkeeper.dev/restarted-at
  rollback:
    policy: Automatic
    timeout: 10m
  suspend: false
  workloads:
    names:
    - web
    - worker
  writeTo: Pods
status:
  conditions:
  - lastTransitionTime: "2026-12-26T09:34:06Z"
    message: '2 matched: 1 RolledBack, 1 Waiting'
    observedGeneration: 1
    reason: Evaluated
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T09:34:06Z"
    message: ""
    observedGeneration: 1
    reason: Evaluated
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-26T09:34:06Z"
    message: ""
    observedGeneration: 1
    reason: AsExpected
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-26T09:34:50Z"
    message: 'Deployment e2e-xlblk/worker: 10.77.0.1:5000/e2e-xlblk/app-1:dev@sha256:2f574b8334c8
      failed: container app of pod worker-56cb94cd4d-q68nb kept crashing. It is not
      tried again until the tag moves or shipkeeper.dev/retry is set'
    observedGeneration: 1
    reason: TargetsNeedAttention
    status: "True"
    type: Degraded
  - lastTransitionTime: "2026-12-26T09:34:15Z"
    message: 'Deployment e2e-xlblk/worker: 10.77.0.1:5000/e2e-xlblk/app-1:dev@sha256:2f574b8334c8
      failed: container app of pod worker-56cb94cd4d-q68nb kept crashing. It is not
      tried again until the tag moves or shipkeeper.dev/retry is set (and 1 more)'
    observedGeneration: 1
    reason: RolledBack
    status: "False"
    type: UpToDate
  - lastTransitionTime: "2026-12-26T09:34:06Z"
    message: Every registry answered its last check
    observedGeneration: 1
    reason: AsExpected
    status: "True"
    type: RegistriesReachable
  - lastTransitionTime: "2026-12-26T09:34:06Z"
    message: No pod is known to have missed admission
    observedGeneration: 1
    reason: AsExpected
    status: "True"
    type: AdmissionReady
  counts:
    RolledBack: 1
    Waiting: 1
  lastHandledCheck: drsjhc6v
  matched: 2
  observedGeneration: 1
  targets:
  - kind: Deployment
    message: '10.77.0.1:5000/e2e-xlblk/app-1:dev@sha256:2f574b8334c8 failed: container
      app of pod worker-56cb94cd4d-q68nb kept crashing. It is not tried again until
      the tag moves or shipkeeper.dev/retry is set'
    name: worker
    namespace: e2e-xlblk
    since: "2026-12-26T09:34:50Z"
    state: RolledBack
  - kind: Deployment
    message: 10.77.0.1:5000/e2e-xlblk/app-1:dev@sha256:2f574b8334c8 failed in Deployment
      e2e-xlblk/worker, and is blocked until the tag moves or shipkeeper.dev/retry
      is set
    name: web
    namespace: e2e-xlblk
    since: "2026-12-26T09:34:15Z"
    state: Waiting
---
apiVersion: shipkeeper.dev/v1alpha1
kind: ImageWatch
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"shipkeeper.dev/v1alpha1","kind":"ImageWatch","metadata":{"annotations":{},"name":"template","namespace":"e2e-xlblk"},"spec":{"images":[{"tags":["dev"]}],"interval":"5s","maxConcurrent":1,"workloads":{"names":["api"]},"writeTo":"Template"}}
    shipkeeper.dev/check: b6mkw6wb
  creationTimestamp: "2026-12-26T09:34:06Z"
  generation: 1
  name: template
  namespace: e2e-xlblk
  uid: d71b04cc-7a5d-438a-aa49-45ee9d26edae
spec:
  images:
  - tags:
    - dev
  interval: 5s
  maxConcurrent: 1
  minAge: 0s
  mode: Enforce
  priority: 0
  restartAnnotation: shipkeeper.dev/restarted-at
  rollback:
    policy: Automatic
    timeout: 10m
  suspend: false
  workloads:
    names:
    - api
  writeTo: Template
status:
  conditions:
  - lastTransitionTime: "2026-12-26T09:34:06Z"
    message: '1 matched: 1 RolledBack'
    observedGeneration: 1
    reason: Evaluated
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T09:34:06Z"
    message: ""
    observedGeneration: 1
    reason: Evaluated
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-26T09:34:06Z"
    message: ""
    observedGeneration: 1
    reason: AsExpected
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-26T09:35:12Z"
    message: 'Deployment e2e-xlblk/api: 10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:903de37bb3e2
      failed: container app of pod api-85b757bf68-hjq6f kept crashing. It is not tried
      again until the tag moves or shipkeeper.dev/retry is set'
    observedGeneration: 1
    reason: TargetsNeedAttention
    status: "True"
    type: Degraded
  - lastTransitionTime: "2026-12-26T09:34:36Z"
    message: 'Deployment e2e-xlblk/api: 10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:903de37bb3e2
      failed: container app of pod api-85b757bf68-hjq6f kept crashing. It is not tried
      again until the tag moves or shipkeeper.dev/retry is set'
    observedGeneration: 1
    reason: RolledBack
    status: "False"
    type: UpToDate
  - lastTransitionTime: "2026-12-26T09:34:06Z"
    message: Every registry answered its last check
    observedGeneration: 1
    reason: AsExpected
    status: "True"
    type: RegistriesReachable
  - lastTransitionTime: "2026-12-26T09:34:06Z"
    message: No pod is known to have missed admission
    observedGeneration: 1
    reason: AsExpected
    status: "True"
    type: AdmissionReady
  counts:
    RolledBack: 1
  lastHandledCheck: b6mkw6wb
  matched: 1
  observedGeneration: 1
  targets:
  - kind: Deployment
    message: '10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:903de37bb3e2 failed: container
      app of pod api-85b757bf68-hjq6f kept crashing. It is not tried again until the
      tag moves or shipkeeper.dev/retry is set'
    name: api
    namespace: e2e-xlblk
    since: "2026-12-26T09:35:12Z"
    state: RolledBack
---
apiVersion: shipkeeper.dev/v1alpha1
kind: ResourceDefaultPolicy
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"shipkeeper.dev/v1alpha1","kind":"ResourceDefaultPolicy","metadata":{"annotations":{},"name":"chore","namespace":"e2e-xlblk"},"spec":{"containers":[{"requests":{"cpu":"7m"}}]}}
  creationTimestamp: "2026-12-26T09:34:02Z"
  generation: 1
  name: chore
  namespace: e2e-xlblk
  uid: eb6577c9-89ac-4b91-88c6-01695a8261f5
spec:
  containers:
  - requests:
      cpu: 7m
  maxConcurrent: 3
  mode: Enforce
  priority: 0
  suspend: false
  writeTo: Pods
status:
  conditions:
  - lastTransitionTime: "2026-12-26T09:34:02Z"
    message: '7 matched: 6 Defaulted, 1 Superseded'
    observedGeneration: 1
    reason: Evaluated
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T09:34:02Z"
    message: ""
    observedGeneration: 1
    reason: Evaluated
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-26T09:34:02Z"
    message: ""
    observedGeneration: 1
    reason: AsExpected
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-26T09:34:02Z"
    message: ""
    observedGeneration: 1
    reason: AsExpected
    status: "False"
    type: Degraded
  - lastTransitionTime: "2026-12-26T09:34:02Z"
    message: No pod is known to have missed admission
    observedGeneration: 1
    reason: AsExpected
    status: "True"
    type: AdmissionReady
  - lastTransitionTime: "2026-12-26T09:34:02Z"
    message: No default is left out or undone
    observedGeneration: 1
    reason: AsExpected
    status: "False"
    type: Conflicting
  counts:
    Defaulted: 6
    Superseded: 1
  matched: 7
  observedGeneration: 1
  targets:
  - kind: Deployment
    message: ResourceDefaultPolicy e2e-xlblk/template takes precedence
    name: batch
    namespace: e2e-xlblk
    since: "2026-12-26T09:34:04Z"
    state: Superseded
  - kind: Deployment
    message: 'New pods get app: requests cpu=7m'
    name: api
    namespace: e2e-xlblk
    since: "2026-12-26T09:34:03Z"
    state: Defaulted
  - kind: Deployment
    message: 'New pods get app: requests cpu=7m'
    name: broken
    namespace: e2e-xlblk
    since: "2026-12-26T09:34:04Z"
    state: Defaulted
  - kind: Deployment
    message: 'New pods get app: requests cpu=7m'
    name: moved
    namespace: e2e-xlblk
    since: "2026-12-26T09:34:03Z"
    state: Defaulted
  - kind: Deployment
    message: 'New pods get app: requests cpu=7m'
    name: site
    namespace: e2e-xlblk
    since: "2026-12-26T09:34:03Z"
    state: Defaulted
  - kind: Deployment
    message: 'New pods get app: requests cpu=7m'
    name: web
    namespace: e2e-xlblk
    since: "2026-12-26T09:34:03Z"
    state: Defaulted
  - kind: Deployment
    message: 'New pods get app: requests cpu=7m'
    name: worker
    namespace: e2e-xlblk
    since: "2026-12-26T09:34:03Z"
    state: Defaulted
---
apiVersion: shipkeeper.dev/v1alpha1
kind: ResourceDefaultPolicy
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"shipkeeper.dev/v1alpha1","kind":"ResourceDefaultPolicy","metadata":{"annotations":{},"name":"template","namespace":"e2e-xlblk"},"spec":{"containers":[{"names":["app"],"requests":{"cpu":"9m"}}],"priority":1,"workloads":{"names":["batch"]},"writeTo":"Template"}}
  creationTimestamp: "2026-12-26T09:34:04Z"
  generation: 1
  name: template
  namespace: e2e-xlblk
  uid: 6c6b11db-f326-4965-a73f-fdc582c45116
spec:
  containers:
  - names:
    - app
    requests:
      cpu: 9m
  maxConcurrent: 3
  mode: Enforce
  priority: 1
  suspend: false
  workloads:
    names:
    - batch
  writeTo: Template
status:
  conditions:
  - lastTransitionTime: "2026-12-26T09:34:04Z"
    message: '1 matched: 1 Defaulted'
    observedGeneration: 1
    reason: Evaluated
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T09:34:04Z"
    message: ""
    observedGeneration: 1
    reason: Evaluated
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-26T09:34:04Z"
    message: ""
    observedGeneration: 1
    reason: AsExpected
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-26T09:34:04Z"
    message: ""
    observedGeneration: 1
    reason: AsExpected
    status: "False"
    type: Degraded
  - lastTransitionTime: "2026-12-26T09:34:04Z"
    message: No pod is known to have missed admission
    observedGeneration: 1
    reason: AsExpected
    status: "True"
    type: AdmissionReady
  - lastTransitionTime: "2026-12-26T09:34:04Z"
    message: No default is left out or undone
    observedGeneration: 1
    reason: AsExpected
    status: "False"
    type: Conflicting
  counts:
    Defaulted: 1
  matched: 1
  observedGeneration: 1
  targets:
  - kind: Deployment
    message: 'Its template has app: requests cpu=9m'
    name: batch
    namespace: e2e-xlblk
    since: "2026-12-26T09:34:06Z"
    state: Defaulted
---
apiVersion: shipkeeper.dev/v1alpha1
kind: TaintPolicy
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"shipkeeper.dev/v1alpha1","kind":"TaintPolicy","metadata":{"annotations":{},"name":"chore","namespace":"e2e-jwn75"},"spec":{"nodes":{"names":["node3"]},"taints":[{"effect":"PreferNoSchedule","key":"example.com/dedicated"}]}}
  creationTimestamp: "2026-12-26T09:35:12Z"
  generation: 1
  name: chore
  namespace: e2e-jwn75
  uid: 55a99e29-6dbd-4f1a-a590-84e3906369e1
spec:
  deletionPolicy: Remove
  existingTaints: Respect
  lifecycle: Continuous
  maxNoExecuteNodes: 20%
  mode: Enforce
  nodes:
    names:
    - node3
  priority: 0
  suspend: false
  taints:
  - effect: PreferNoSchedule
    key: example.com/dedicated
status:
  conditions:
  - lastTransitionTime: "2026-12-26T09:35:12Z"
    message: '1 matched: 1 Tainted'
    observedGeneration: 1
    reason: Evaluated
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T09:35:12Z"
    message: ""
    observedGeneration: 1
    reason: Evaluated
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-26T09:35:12Z"
    message: ""
    observedGeneration: 1
    reason: AsExpected
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-26T09:35:12Z"
    message: ""
    observedGeneration: 1
    reason: AsExpected
    status: "False"
    type: Degraded
  - lastTransitionTime: "2026-12-26T09:35:12Z"
    message: ""
    observedGeneration: 1
    reason: AsExpected
    status: "False"
    type: Conflicting
  - lastTransitionTime: "2026-12-26T09:35:12Z"
    message: ""
    observedGeneration: 1
    reason: AsExpected
    status: "False"
    type: Limited
  counts:
    Tainted: 1
  matched: 1
  observedGeneration: 1
  targets:
  - kind: Node
    message: Has example.com/dedicated:PreferNoSchedule
    name: node3
    since: "2026-12-26T09:35:12Z"
    state: Tainted
---
apiVersion: shipkeeper.dev/v1alpha1
kind: TaintPolicy
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"shipkeeper.dev/v1alpha1","kind":"TaintPolicy","metadata":{"annotations":{},"name":"gate","namespace":"e2e-jwn75"},"spec":{"lifecycle":"Startup","nodes":{"names":["node2"]},"taints":[{"effect":"PreferNoSchedule","key":"example.com/not-ready"}],"when":[{"condition":{"statuses":["False","Unknown"],"type":"Ready"}}]}}
  creationTimestamp: "2026-12-26T09:35:13Z"
  generation: 1
  name: gate
  namespace: e2e-jwn75
  uid: 216fe629-a299-4eae-b4d7-04e44eba51a3
spec:
  deletionPolicy: Remove
  existingTaints: Respect
  lifecycle: Startup
  maxNoExecuteNodes: 20%
  mode: Enforce
  nodes:
    names:
    - node2
  priority: 0
  suspend: false
  taints:
  - effect: PreferNoSchedule
    key: example.com/not-ready
  when:
  - condition:
      statuses:
      - "False"
      - Unknown
      type: Ready
status:
  conditions:
  - lastTransitionTime: "2026-12-26T09:35:13Z"
    message: '1 matched: 1 Clear'
    observedGeneration: 1
    reason: Evaluated
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T09:35:13Z"
    message: ""
    observedGeneration: 1
    reason: Evaluated
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-26T09:35:13Z"
    message: ""
    observedGeneration: 1
    reason: AsExpected
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-26T09:35:13Z"
    message: ""
    observedGeneration: 1
    reason: AsExpected
    status: "False"
    type: Degraded
  - lastTransitionTime: "2026-12-26T09:35:13Z"
    message: ""
    observedGeneration: 1
    reason: AsExpected
    status: "False"
    type: Conflicting
  - lastTransitionTime: "2026-12-26T09:35:13Z"
    message: ""
    observedGeneration: 1
    reason: AsExpected
    status: "False"
    type: Limited
  counts:
    Clear: 1
  matched: 1
  observedGeneration: 1
  targets:
  - kind: Node
    message: This node has passed the gate
    name: node2
    since: "2026-12-26T09:35:13Z"
    state: Clear
