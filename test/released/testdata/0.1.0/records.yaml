apiVersion: shipkeeper.dev/v1alpha1
kind: WorkloadRecord
metadata:
  creationTimestamp: "2026-12-26T09:34:06Z"
  generation: 14
  name: deployment-api-50e4671d82
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    kind: Deployment
    name: api
    uid: 5f7c0e11-8ab1-44ee-8222-f486258b9df8
  uid: 11c2790f-6157-4a35-aaea-cfbdb5b76f6a
spec:
  format: 1
  images:
    generation: 4
    images:
    - good: 10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:258ffe61876e09e2997619c3bee62c25afe40987e0fe71fdf6ec313fba4b9574
      hold:
        blocksFor: e2e-xlblk/template
        message: '10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:903de37bb3e2 failed: container
          app of pod api-85b757bf68-hjq6f kept crashing. It is not tried again until
          the tag moves or shipkeeper.dev/retry is set'
        since: "2026-12-26T09:35:11Z"
        state: RolledBack
      image: 10.77.0.1:5000/e2e-xlblk/app-2:dev
      pin: 10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:258ffe61876e09e2997619c3bee62c25afe40987e0fe71fdf6ec313fba4b9574
      revisions:
      - build: 10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:92bb8535394ec0d44ecb9bc9859225e4b278c0a62143c57a9c74d59198da2131
        revision: 7c4d88b994
        since: "2026-12-26T09:34:06Z"
      since: "2026-12-26T09:34:36Z"
      target: 10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:903de37bb3e2c7257419c14363ddb25b8e0f7c87ef5dc6b5fe454417b44e68d7
      templates:
      - d1e087a2c28ce335
      - aa7667364b210431
      - 6c5780c1c87b7e74
    written: "2026-12-26T09:35:12Z"
---
apiVersion: shipkeeper.dev/v1alpha1
kind: WorkloadRecord
metadata:
  creationTimestamp: "2026-12-26T09:34:04Z"
  generation: 2
  name: deployment-batch-2cda511e57
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    kind: Deployment
    name: batch
    uid: 59e3882e-da9d-4df8-8af0-1db0e696f9c6
  uid: d4db2fbb-d710-4252-8505-137bac854ca6
spec:
  format: 1
  resources:
    fingerprint: 4c7f8187c87662fa
    generation: 1
    patchedAt: "2026-12-26T09:34:04Z"
    patches: 1
---
apiVersion: shipkeeper.dev/v1alpha1
kind: WorkloadRecord
metadata:
  creationTimestamp: "2026-12-26T09:34:08Z"
  generation: 5
  name: deployment-broken-a3750ba1c0
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    kind: Deployment
    name: broken
    uid: 4fcbbe3d-c94e-4ff2-bac3-c570d8ecc497
  uid: 4c1d0026-b0d5-42fe-94da-26477f7500b3
spec:
  crashLoop:
    failedAttempts: 1
    failedNodes:
    - node3
    - node1
    lastAttemptEnd: "2026-12-26T09:34:11Z"
    lastCrash:
      container: app
      exitCode: 1
      node: node1
      pod: broken-68b968cd8d-txkld
      reason: Error
    templateHash: dfdbfa95fb4c1bf4
  format: 1
---
apiVersion: shipkeeper.dev/v1alpha1
kind: WorkloadRecord
metadata:
  creationTimestamp: "2026-12-26T09:34:07Z"
  generation: 4
  name: deployment-moved-a459ff388c
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    kind: Deployment
    name: moved
    uid: 0c7d0428-65ec-4055-b073-5503b3a16f03
  uid: 3481e680-0f37-4725-ac51-89342f35b08d
spec:
  crashLoop:
    attempt:
      avoid:
      - node1
      phase: Watching
      podUID: 78afa601-8de5-4696-bd53-7746138a28f8
      policy: e2e-xlblk/attempts
      vacancy:
        newest: "2026-12-26T09:34:04Z"
        newestPods:
        - 78afa601-8de5-4696-bd53-7746138a28f8
        replicas: 1
        since: "2026-12-26T09:34:08Z"
    failedNodes:
    - node1
    lastCrash:
      container: app
      exitCode: 1
      node: node1
      pod: moved-97bff5b4f-mb6dk
      reason: Error
    templateHash: 28df5626aaa645a2
  format: 1
---
apiVersion: shipkeeper.dev/v1alpha1
kind: WorkloadRecord
metadata:
  creationTimestamp: "2026-12-26T09:34:06Z"
  generation: 15
  name: deployment-site-ef03cd0150
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    kind: Deployment
    name: site
    uid: eed4d257-97af-437e-9947-609b9d58a762
  uid: 7e724cf6-4a33-47db-a1b5-d7866b7bdfd8
spec:
  format: 1
  images:
    generation: 4
    images:
    - good: 10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:258ffe61876e09e2997619c3bee62c25afe40987e0fe71fdf6ec313fba4b9574
      hold:
        blocksFor: e2e-xlblk/pods
        message: '10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:903de37bb3e2 failed: container
          app of pod site-567f4b4679-4tpfd kept crashing. It is not tried again until
          the tag moves or shipkeeper.dev/retry is set'
        since: "2026-12-26T09:35:06Z"
        state: RolledBack
      image: 10.77.0.1:5000/e2e-xlblk/app-2:dev
      pin: 10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:258ffe61876e09e2997619c3bee62c25afe40987e0fe71fdf6ec313fba4b9574
      revisions:
      - build: 10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:92bb8535394ec0d44ecb9bc9859225e4b278c0a62143c57a9c74d59198da2131
        revision: 65ddcc994f
        since: "2026-12-26T09:34:06Z"
      since: "2026-12-26T09:34:36Z"
      target: 10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:903de37bb3e2c7257419c14363ddb25b8e0f7c87ef5dc6b5fe454417b44e68d7
      templates:
      - 567964989698358a
      - fe0e61ca1d705d22
      - 099a44fd61d02d43
    written: "2026-12-26T09:35:06Z"
---
apiVersion: shipkeeper.dev/v1alpha1
kind: WorkloadRecord
metadata:
  creationTimestamp: "2026-12-26T09:34:06Z"
  generation: 6
  name: deployment-web-8c1335b12e
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    kind: Deployment
    name: web
    uid: 126ec60b-4470-439b-8270-11841b079ffa
  uid: 31aaea1a-5844-4df4-94ec-c845b9990dc3
spec:
  format: 1
  images:
    images:
    - good: 10.77.0.1:5000/e2e-xlblk/app-1:dev@sha256:fd5ba4cc74fc98ebb54f884b0a343291d5a30e02560e56b138fcc3a7432515bc
      hold:
        message: 10.77.0.1:5000/e2e-xlblk/app-1:dev@sha256:2f574b8334c8 failed in
          Deployment e2e-xlblk/worker, and is blocked until the tag moves or shipkeeper.dev/retry
          is set
        since: "2026-12-26T09:34:49Z"
        source: f001b92e-ee30-4b42-a97c-d52ecf21dffb
        state: Waiting
      image: 10.77.0.1:5000/e2e-xlblk/app-1:dev
      revisions:
      - build: 10.77.0.1:5000/e2e-xlblk/app-1:dev@sha256:fd5ba4cc74fc98ebb54f884b0a343291d5a30e02560e56b138fcc3a7432515bc
        revision: 64fb8c8755
        since: "2026-12-26T09:34:06Z"
      since: "2026-12-26T09:34:15Z"
      target: 10.77.0.1:5000/e2e-xlblk/app-1:dev@sha256:2f574b8334c8d39ababcc80e066e7c116ddf61b9b7c749fd3572962ffdde18b7
      templates:
      - 9161d89695f14e52
---
apiVersion: shipkeeper.dev/v1alpha1
kind: WorkloadRecord
metadata:
  creationTimestamp: "2026-12-26T09:34:06Z"
  generation: 10
  name: deployment-worker-5b2fadc347
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    kind: Deployment
    name: worker
    uid: f3e54921-b282-43cc-9385-d1ad71ed3c83
  uid: f001b92e-ee30-4b42-a97c-d52ecf21dffb
spec:
  format: 1
  images:
    generation: 3
    images:
    - good: 10.77.0.1:5000/e2e-xlblk/app-1:dev@sha256:fd5ba4cc74fc98ebb54f884b0a343291d5a30e02560e56b138fcc3a7432515bc
      hold:
        blocksFor: e2e-xlblk/shared
        message: '10.77.0.1:5000/e2e-xlblk/app-1:dev@sha256:2f574b8334c8 failed: container
          app of pod worker-56cb94cd4d-q68nb kept crashing. It is not tried again
          until the tag moves or shipkeeper.dev/retry is set'
        since: "2026-12-26T09:34:49Z"
        state: RolledBack
      image: 10.77.0.1:5000/e2e-xlblk/app-1:dev
      revisions:
      - build: 10.77.0.1:5000/e2e-xlblk/app-1:dev@sha256:fd5ba4cc74fc98ebb54f884b0a343291d5a30e02560e56b138fcc3a7432515bc
        revision: 6db7bc4795
        since: "2026-12-26T09:34:06Z"
      since: "2026-12-26T09:34:15Z"
      target: 10.77.0.1:5000/e2e-xlblk/app-1:dev@sha256:2f574b8334c8d39ababcc80e066e7c116ddf61b9b7c749fd3572962ffdde18b7
      templates:
      - 6c7f0c1787b67e16
      - 68d3d386ed404a60
    written: "2026-12-26T09:34:50Z"
