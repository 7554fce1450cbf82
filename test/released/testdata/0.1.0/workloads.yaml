apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "4"
  creationTimestamp: "2026-12-26T09:34:03Z"
  generation: 4
  name: api
  namespace: e2e-xlblk
  uid: 5f7c0e11-8ab1-44ee-8222-f486258b9df8
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: api
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        shipkeeper.dev/restarted-at: "2026-12-26T09:34:16Z"
        shipkeeper.dev/rewritten-images: '{"app":{"from":"10.77.0.1:5000/e2e-xlblk/app-2:dev","to":"10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:258ffe61876e09e2997619c3bee62c25afe40987e0fe71fdf6ec313fba4b9574"}}'
      labels:
        app: api
    spec:
      automountServiceAccountToken: false
      containers:
      - image: 10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:258ffe61876e09e2997619c3bee62c25afe40987e0fe71fdf6ec313fba4b9574
        imagePullPolicy: Always
        name: app
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        startupProbe:
          exec:
            command:
            - /bin/sh
            - -c
            - '[ "$(cat /build)" != bad ]'
          failureThreshold: 600
          periodSeconds: 2
          successThreshold: 1
          timeoutSeconds: 30
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 1
      tolerations:
      - key: node.kubernetes.io/unschedulable
        operator: Exists
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "2"
  creationTimestamp: "2026-12-26T09:34:04Z"
  generation: 2
  name: batch
  namespace: e2e-xlblk
  uid: 59e3882e-da9d-4df8-8af0-1db0e696f9c6
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: batch
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        shipkeeper.dev/defaulted: '[{"container":"app","policy":"e2e-xlblk/template","requests":{"cpu":"9m"}}]'
      labels:
        app: batch
    spec:
      automountServiceAccountToken: false
      containers:
      - image: 10.77.0.1:5000/e2e-xlblk/batch:1
        imagePullPolicy: IfNotPresent
        name: app
        resources:
          requests:
            cpu: 9m
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-26T09:34:04Z"
  generation: 1
  name: broken
  namespace: e2e-xlblk
  uid: 4fcbbe3d-c94e-4ff2-bac3-c570d8ecc497
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: broken
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: broken
    spec:
      automountServiceAccountToken: false
      containers:
      - image: 10.77.0.1:5000/e2e-xlblk/broken:1
        imagePullPolicy: IfNotPresent
        name: app
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-26T09:34:03Z"
  generation: 1
  name: moved
  namespace: e2e-xlblk
  uid: 0c7d0428-65ec-4055-b073-5503b3a16f03
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: moved
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: moved
    spec:
      automountServiceAccountToken: false
      containers:
      - env:
        - name: STEERED
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.annotations['shipkeeper.dev/steered-for']
        image: 10.77.0.1:5000/e2e-xlblk/moved:1
        imagePullPolicy: IfNotPresent
        name: app
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "4"
  creationTimestamp: "2026-12-26T09:34:03Z"
  generation: 4
  name: site
  namespace: e2e-xlblk
  uid: eed4d257-97af-437e-9947-609b9d58a762
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: site
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        shipkeeper.dev/images: '{"10.77.0.1:5000/e2e-xlblk/app-2:dev":"10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:258ffe61876e09e2997619c3bee62c25afe40987e0fe71fdf6ec313fba4b9574"}'
        shipkeeper.dev/restarted-at: "2026-12-26T09:34:16Z"
      labels:
        app: site
    spec:
      automountServiceAccountToken: false
      containers:
      - image: 10.77.0.1:5000/e2e-xlblk/app-2:dev
        imagePullPolicy: Always
        name: app
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        startupProbe:
          exec:
            command:
            - /bin/sh
            - -c
            - '[ "$(cat /build)" != bad ]'
          failureThreshold: 600
          periodSeconds: 2
          successThreshold: 1
          timeoutSeconds: 30
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 1
      tolerations:
      - key: node.kubernetes.io/unschedulable
        operator: Exists
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-26T09:34:03Z"
  generation: 1
  name: web
  namespace: e2e-xlblk
  uid: 126ec60b-4470-439b-8270-11841b079ffa
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: web
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: web
    spec:
      automountServiceAccountToken: false
      containers:
      - image: 10.77.0.1:5000/e2e-xlblk/app-1:dev
        imagePullPolicy: Always
        name: app
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        startupProbe:
          exec:
            command:
            - /bin/sh
            - -c
            - '[ "$(cat /build)" != bad ]'
          failureThreshold: 600
          periodSeconds: 2
          successThreshold: 1
          timeoutSeconds: 30
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 1
      tolerations:
      - key: node.kubernetes.io/unschedulable
        operator: Exists
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "3"
  creationTimestamp: "2026-12-26T09:34:03Z"
  generation: 3
  name: worker
  namespace: e2e-xlblk
  uid: f3e54921-b282-43cc-9385-d1ad71ed3c83
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: worker
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: worker
    spec:
      automountServiceAccountToken: false
      containers:
      - image: 10.77.0.1:5000/e2e-xlblk/app-1:dev
        imagePullPolicy: Always
        name: app
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        startupProbe:
          exec:
            command:
            - /bin/sh
            - -c
            - '[ "$(cat /build)" != bad ]'
          failureThreshold: 600
          periodSeconds: 2
          successThreshold: 1
          timeoutSeconds: 30
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 1
      tolerations:
      - key: node.kubernetes.io/unschedulable
        operator: Exists
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "4"
    deployment.kubernetes.io/revision-history: "2"
  creationTimestamp: "2026-12-26T09:34:16Z"
  generation: 1
  labels:
    app: api
    pod-template-hash: 74948c5df6
  name: api-74948c5df6
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: api
    uid: 5f7c0e11-8ab1-44ee-8222-f486258b9df8
  uid: b71c5fdd-969d-4f62-a30f-e2c2ae5a4eb0
spec:
  replicas: 1
  selector:
    matchLabels:
      app: api
      pod-template-hash: 74948c5df6
  template:
    metadata:
      annotations:
        shipkeeper.dev/restarted-at: "2026-12-26T09:34:16Z"
        shipkeeper.dev/rewritten-images: '{"app":{"from":"10.77.0.1:5000/e2e-xlblk/app-2:dev","to":"10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:258ffe61876e09e2997619c3bee62c25afe40987e0fe71fdf6ec313fba4b9574"}}'
      labels:
        app: api
        pod-template-hash: 74948c5df6
    spec:
      automountServiceAccountToken: false
      containers:
      - image: 10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:258ffe61876e09e2997619c3bee62c25afe40987e0fe71fdf6ec313fba4b9574
        imagePullPolicy: Always
        name: app
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        startupProbe:
          exec:
            command:
            - /bin/sh
            - -c
            - '[ "$(cat /build)" != bad ]'
          failureThreshold: 600
          periodSeconds: 2
          successThreshold: 1
          timeoutSeconds: 30
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 1
      tolerations:
      - key: node.kubernetes.io/unschedulable
        operator: Exists
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-26T09:34:03Z"
  generation: 2
  labels:
    app: api
    pod-template-hash: 7c4d88b994
  name: api-7c4d88b994
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: api
    uid: 5f7c0e11-8ab1-44ee-8222-f486258b9df8
  uid: d83eb735-0bc2-4b8f-b21f-d15645cb0177
spec:
  replicas: 0
  selector:
    matchLabels:
      app: api
      pod-template-hash: 7c4d88b994
  template:
    metadata:
      labels:
        app: api
        pod-template-hash: 7c4d88b994
    spec:
      automountServiceAccountToken: false
      containers:
      - image: 10.77.0.1:5000/e2e-xlblk/app-2:dev
        imagePullPolicy: Always
        name: app
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        startupProbe:
          exec:
            command:
            - /bin/sh
            - -c
            - '[ "$(cat /build)" != bad ]'
          failureThreshold: 600
          periodSeconds: 2
          successThreshold: 1
          timeoutSeconds: 30
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 1
      tolerations:
      - key: node.kubernetes.io/unschedulable
        operator: Exists
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "3"
  creationTimestamp: "2026-12-26T09:34:36Z"
  generation: 2
  labels:
    app: api
    pod-template-hash: 85b757bf68
  name: api-85b757bf68
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: api
    uid: 5f7c0e11-8ab1-44ee-8222-f486258b9df8
  uid: 7bd0781d-a3f1-41b4-ae68-23bc98ad3a03
spec:
  replicas: 0
  selector:
    matchLabels:
      app: api
      pod-template-hash: 85b757bf68
  template:
    metadata:
      annotations:
        shipkeeper.dev/restarted-at: "2026-12-26T09:34:36Z"
        shipkeeper.dev/rewritten-images: '{"app":{"from":"10.77.0.1:5000/e2e-xlblk/app-2:dev","to":"10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:903de37bb3e2c7257419c14363ddb25b8e0f7c87ef5dc6b5fe454417b44e68d7"}}'
      labels:
        app: api
        pod-template-hash: 85b757bf68
    spec:
      automountServiceAccountToken: false
      containers:
      - image: 10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:903de37bb3e2c7257419c14363ddb25b8e0f7c87ef5dc6b5fe454417b44e68d7
        imagePullPolicy: Always
        name: app
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        startupProbe:
          exec:
            command:
            - /bin/sh
            - -c
            - '[ "$(cat /build)" != bad ]'
          failureThreshold: 600
          periodSeconds: 2
          successThreshold: 1
          timeoutSeconds: 30
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 1
      tolerations:
      - key: node.kubernetes.io/unschedulable
        operator: Exists
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-26T09:34:04Z"
  generation: 2
  labels:
    app: batch
    pod-template-hash: 57c64fcdb8
  name: batch-57c64fcdb8
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: batch
    uid: 59e3882e-da9d-4df8-8af0-1db0e696f9c6
  uid: b54becf2-0f4c-42e7-a621-27d14eac63b0
spec:
  replicas: 0
  selector:
    matchLabels:
      app: batch
      pod-template-hash: 57c64fcdb8
  template:
    metadata:
      labels:
        app: batch
        pod-template-hash: 57c64fcdb8
    spec:
      automountServiceAccountToken: false
      containers:
      - image: 10.77.0.1:5000/e2e-xlblk/batch:1
        imagePullPolicy: IfNotPresent
        name: app
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "2"
  creationTimestamp: "2026-12-26T09:34:04Z"
  generation: 1
  labels:
    app: batch
    pod-template-hash: 84db99b5dc
  name: batch-84db99b5dc
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: batch
    uid: 59e3882e-da9d-4df8-8af0-1db0e696f9c6
  uid: 2d4b31cf-2428-4d2b-b0ea-e942b795b86c
spec:
  replicas: 1
  selector:
    matchLabels:
      app: batch
      pod-template-hash: 84db99b5dc
  template:
    metadata:
      annotations:
        shipkeeper.dev/defaulted: '[{"container":"app","policy":"e2e-xlblk/template","requests":{"cpu":"9m"}}]'
      labels:
        app: batch
        pod-template-hash: 84db99b5dc
    spec:
      automountServiceAccountToken: false
      containers:
      - image: 10.77.0.1:5000/e2e-xlblk/batch:1
        imagePullPolicy: IfNotPresent
        name: app
        resources:
          requests:
            cpu: 9m
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-26T09:34:04Z"
  generation: 1
  labels:
    app: broken
    pod-template-hash: 68b968cd8d
  name: broken-68b968cd8d
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: broken
    uid: 4fcbbe3d-c94e-4ff2-bac3-c570d8ecc497
  uid: fddf7560-5f76-41c2-bae7-31f4440c4774
spec:
  replicas: 1
  selector:
    matchLabels:
      app: broken
      pod-template-hash: 68b968cd8d
  template:
    metadata:
      labels:
        app: broken
        pod-template-hash: 68b968cd8d
    spec:
      automountServiceAccountToken: false
      containers:
      - image: 10.77.0.1:5000/e2e-xlblk/broken:1
        imagePullPolicy: IfNotPresent
        name: app
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-26T09:34:04Z"
  generation: 1
  labels:
    app: moved
    pod-template-hash: 97bff5b4f
  name: moved-97bff5b4f
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: moved
    uid: 0c7d0428-65ec-4055-b073-5503b3a16f03
  uid: 72710992-9f1c-414f-bfe0-8e65e917403b
spec:
  replicas: 1
  selector:
    matchLabels:
      app: moved
      pod-template-hash: 97bff5b4f
  template:
    metadata:
      labels:
        app: moved
        pod-template-hash: 97bff5b4f
    spec:
      automountServiceAccountToken: false
      containers:
      - env:
        - name: STEERED
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.annotations['shipkeeper.dev/steered-for']
        image: 10.77.0.1:5000/e2e-xlblk/moved:1
        imagePullPolicy: IfNotPresent
        name: app
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "4"
    deployment.kubernetes.io/revision-history: "2"
  creationTimestamp: "2026-12-26T09:34:16Z"
  generation: 1
  labels:
    app: site
    pod-template-hash: 54dcdbb8dd
  name: site-54dcdbb8dd
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: site
    uid: eed4d257-97af-437e-9947-609b9d58a762
  uid: c3b509e5-8130-4607-ba95-cbea273b3d81
spec:
  replicas: 1
  selector:
    matchLabels:
      app: site
      pod-template-hash: 54dcdbb8dd
  template:
    metadata:
      annotations:
        shipkeeper.dev/images: '{"10.77.0.1:5000/e2e-xlblk/app-2:dev":"10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:258ffe61876e09e2997619c3bee62c25afe40987e0fe71fdf6ec313fba4b9574"}'
        shipkeeper.dev/restarted-at: "2026-12-26T09:34:16Z"
      labels:
        app: site
        pod-template-hash: 54dcdbb8dd
    spec:
      automountServiceAccountToken: false
      containers:
      - image: 10.77.0.1:5000/e2e-xlblk/app-2:dev
        imagePullPolicy: Always
        name: app
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        startupProbe:
          exec:
            command:
            - /bin/sh
            - -c
            - '[ "$(cat /build)" != bad ]'
          failureThreshold: 600
          periodSeconds: 2
          successThreshold: 1
          timeoutSeconds: 30
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 1
      tolerations:
      - key: node.kubernetes.io/unschedulable
        operator: Exists
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "3"
  creationTimestamp: "2026-12-26T09:34:36Z"
  generation: 2
  labels:
    app: site
    pod-template-hash: 567f4b4679
  name: site-567f4b4679
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: site
    uid: eed4d257-97af-437e-9947-609b9d58a762
  uid: 21a61f45-08d1-451d-929d-e7406d77f947
spec:
  replicas: 0
  selector:
    matchLabels:
      app: site
      pod-template-hash: 567f4b4679
  template:
    metadata:
      annotations:
        shipkeeper.dev/images: '{"10.77.0.1:5000/e2e-xlblk/app-2:dev":"10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:903de37bb3e2c7257419c14363ddb25b8e0f7c87ef5dc6b5fe454417b44e68d7"}'
        shipkeeper.dev/restarted-at: "2026-12-26T09:34:36Z"
      labels:
        app: site
        pod-template-hash: 567f4b4679
    spec:
      automountServiceAccountToken: false
      containers:
      - image: 10.77.0.1:5000/e2e-xlblk/app-2:dev
        imagePullPolicy: Always
        name: app
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        startupProbe:
          exec:
            command:
            - /bin/sh
            - -c
            - '[ "$(cat /build)" != bad ]'
          failureThreshold: 600
          periodSeconds: 2
          successThreshold: 1
          timeoutSeconds: 30
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 1
      tolerations:
      - key: node.kubernetes.io/unschedulable
        operator: Exists
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-26T09:34:03Z"
  generation: 2
  labels:
    app: site
    pod-template-hash: 65ddcc994f
  name: site-65ddcc994f
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: site
    uid: eed4d257-97af-437e-9947-609b9d58a762
  uid: 9803ac33-0362-46dd-a2f1-9dea9f21b721
spec:
  replicas: 0
  selector:
    matchLabels:
      app: site
      pod-template-hash: 65ddcc994f
  template:
    metadata:
      labels:
        app: site
        pod-template-hash: 65ddcc994f
    spec:
      automountServiceAccountToken: false
      containers:
      - image: 10.77.0.1:5000/e2e-xlblk/app-2:dev
        imagePullPolicy: Always
        name: app
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        startupProbe:
          exec:
            command:
            - /bin/sh
            - -c
            - '[ "$(cat /build)" != bad ]'
          failureThreshold: 600
          periodSeconds: 2
          successThreshold: 1
          timeoutSeconds: 30
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 1
      tolerations:
      - key: node.kubernetes.io/unschedulable
        operator: Exists
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-26T09:34:03Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 64fb8c8755
  name: web-64fb8c8755
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 126ec60b-4470-439b-8270-11841b079ffa
  uid: 47071d98-2d4c-406e-8443-708d669c1f39
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 64fb8c8755
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 64fb8c8755
    spec:
      automountServiceAccountToken: false
      containers:
      - image: 10.77.0.1:5000/e2e-xlblk/app-1:dev
        imagePullPolicy: Always
        name: app
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        startupProbe:
          exec:
            command:
            - /bin/sh
            - -c
            - '[ "$(cat /build)" != bad ]'
          failureThreshold: 600
          periodSeconds: 2
          successThreshold: 1
          timeoutSeconds: 30
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 1
      tolerations:
      - key: node.kubernetes.io/unschedulable
        operator: Exists
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "2"
  creationTimestamp: "2026-12-26T09:34:15Z"
  generation: 2
  labels:
    app: worker
    pod-template-hash: 56cb94cd4d
  name: worker-56cb94cd4d
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: worker
    uid: f3e54921-b282-43cc-9385-d1ad71ed3c83
  uid: 167bf265-6965-4880-8d5e-f77368010201
spec:
  replicas: 0
  selector:
    matchLabels:
      app: worker
      pod-template-hash: 56cb94cd4d
  template:
    metadata:
      annotations:
        shipkeeper.dev/images: '{"10.77.0.1:5000/e2e-xlblk/app-1:dev":"10.77.0.1:5000/e2e-xlblk/app-1:dev@sha256:2f574b8334c8d39ababcc80e066e7c116ddf61b9b7c749fd3572962ffdde18b7"}'
        shipkeeper.dev/restarted-at: "2026-12-26T09:34:15Z"
      labels:
        app: worker
        pod-template-hash: 56cb94cd4d
    spec:
      automountServiceAccountToken: false
      containers:
      - image: 10.77.0.1:5000/e2e-xlblk/app-1:dev
        imagePullPolicy: Always
        name: app
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        startupProbe:
          exec:
            command:
            - /bin/sh
            - -c
            - '[ "$(cat /build)" != bad ]'
          failureThreshold: 600
          periodSeconds: 2
          successThreshold: 1
          timeoutSeconds: 30
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 1
      tolerations:
      - key: node.kubernetes.io/unschedulable
        operator: Exists
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "3"
    deployment.kubernetes.io/revision-history: "1"
  creationTimestamp: "2026-12-26T09:34:03Z"
  generation: 1
  labels:
    app: worker
    pod-template-hash: 6db7bc4795
  name: worker-6db7bc4795
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: worker
    uid: f3e54921-b282-43cc-9385-d1ad71ed3c83
  uid: e7473609-4a6e-486c-b97d-054cf46f5df0
spec:
  replicas: 1
  selector:
    matchLabels:
      app: worker
      pod-template-hash: 6db7bc4795
  template:
    metadata:
      labels:
        app: worker
        pod-template-hash: 6db7bc4795
    spec:
      automountServiceAccountToken: false
      containers:
      - image: 10.77.0.1:5000/e2e-xlblk/app-1:dev
        imagePullPolicy: Always
        name: app
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        startupProbe:
          exec:
            command:
            - /bin/sh
            - -c
            - '[ "$(cat /build)" != bad ]'
          failureThreshold: 600
          periodSeconds: 2
          successThreshold: 1
          timeoutSeconds: 30
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 1
      tolerations:
      - key: node.kubernetes.io/unschedulable
        operator: Exists
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    shipkeeper.dev/defaulted: '[{"container":"app","policy":"e2e-xlblk/chore","requests":{"cpu":"7m"}}]'
    shipkeeper.dev/restarted-at: "2026-12-26T09:34:16Z"
    shipkeeper.dev/rewritten-images: '{"app":{"from":"10.77.0.1:5000/e2e-xlblk/app-2:dev","to":"10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:258ffe61876e09e2997619c3bee62c25afe40987e0fe71fdf6ec313fba4b9574"}}'
  creationTimestamp: "2026-12-26T09:34:16Z"
  generateName: api-74948c5df6-
  generation: 1
  labels:
    app: api
    pod-template-hash: 74948c5df6
  name: api-74948c5df6-ljsph
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: api-74948c5df6
    uid: b71c5fdd-969d-4f62-a30f-e2c2ae5a4eb0
  uid: 56d955fd-2d1c-4aec-9aa3-b2bf0d034826
spec:
  automountServiceAccountToken: false
  containers:
  - image: 10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:258ffe61876e09e2997619c3bee62c25afe40987e0fe71fdf6ec313fba4b9574
    imagePullPolicy: Always
    name: app
    resources:
      requests:
        cpu: 7m
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
    startupProbe:
      exec:
        command:
        - /bin/sh
        - -c
        - '[ "$(cat /build)" != bad ]'
      failureThreshold: 600
      periodSeconds: 2
      successThreshold: 1
      timeoutSeconds: 30
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node3
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 1
  tolerations:
  - key: node.kubernetes.io/unschedulable
    operator: Exists
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    shipkeeper.dev/defaulted: '[{"container":"app","policy":"e2e-xlblk/template","requests":{"cpu":"9m"}}]'
  creationTimestamp: "2026-12-26T09:34:04Z"
  generateName: batch-84db99b5dc-
  generation: 1
  labels:
    app: batch
    pod-template-hash: 84db99b5dc
  name: batch-84db99b5dc-lnkb7
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: batch-84db99b5dc
    uid: 2d4b31cf-2428-4d2b-b0ea-e942b795b86c
  uid: 954039a4-69c2-4b22-884f-7707bb1fe8c2
spec:
  automountServiceAccountToken: false
  containers:
  - image: 10.77.0.1:5000/e2e-xlblk/batch:1
    imagePullPolicy: IfNotPresent
    name: app
    resources:
      requests:
        cpu: 9m
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node3
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 1
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    shipkeeper.dev/avoided-nodes: node3
    shipkeeper.dev/defaulted: '[{"container":"app","policy":"e2e-xlblk/chore","requests":{"cpu":"7m"}}]'
    shipkeeper.dev/steered-for: fd11f907-d82b-4aed-8065-e54f7f0fc16b
  creationTimestamp: "2026-12-26T09:34:08Z"
  generateName: broken-68b968cd8d-
  generation: 1
  labels:
    app: broken
    pod-template-hash: 68b968cd8d
  name: broken-68b968cd8d-txkld
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: broken-68b968cd8d
    uid: fddf7560-5f76-41c2-bae7-31f4440c4774
  uid: 9369ea97-bd66-4167-9e03-a7c42fda4f6a
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchFields:
          - key: metadata.name
            operator: NotIn
            values:
            - node3
  automountServiceAccountToken: false
  containers:
  - image: 10.77.0.1:5000/e2e-xlblk/broken:1
    imagePullPolicy: IfNotPresent
    name: app
    resources:
      requests:
        cpu: 7m
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node1
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 1
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    shipkeeper.dev/avoided-nodes: node1
    shipkeeper.dev/defaulted: '[{"container":"app","policy":"e2e-xlblk/chore","requests":{"cpu":"7m"}}]'
    shipkeeper.dev/steered-for: 78afa601-8de5-4696-bd53-7746138a28f8
  creationTimestamp: "2026-12-26T09:34:07Z"
  generateName: moved-97bff5b4f-
  generation: 1
  labels:
    app: moved
    pod-template-hash: 97bff5b4f
  name: moved-97bff5b4f-b4p4g
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: moved-97bff5b4f
    uid: 72710992-9f1c-414f-bfe0-8e65e917403b
  uid: 6c49e054-ad79-4e4d-91e4-8403ed521086
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchFields:
          - key: metadata.name
            operator: NotIn
            values:
            - node1
  automountServiceAccountToken: false
  containers:
  - env:
    - name: STEERED
      valueFrom:
        fieldRef:
          apiVersion: v1
          fieldPath: metadata.annotations['shipkeeper.dev/steered-for']
    image: 10.77.0.1:5000/e2e-xlblk/moved:1
    imagePullPolicy: IfNotPresent
    name: app
    resources:
      requests:
        cpu: 7m
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node3
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 1
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    shipkeeper.dev/defaulted: '[{"container":"app","policy":"e2e-xlblk/chore","requests":{"cpu":"7m"}}]'
    shipkeeper.dev/images: '{"10.77.0.1:5000/e2e-xlblk/app-2:dev":"10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:258ffe61876e09e2997619c3bee62c25afe40987e0fe71fdf6ec313fba4b9574"}'
    shipkeeper.dev/restarted-at: "2026-12-26T09:34:16Z"
  creationTimestamp: "2026-12-26T09:34:16Z"
  generateName: site-54dcdbb8dd-
  generation: 1
  labels:
    app: site
    pod-template-hash: 54dcdbb8dd
  name: site-54dcdbb8dd-d8mxd
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: site-54dcdbb8dd
    uid: c3b509e5-8130-4607-ba95-cbea273b3d81
  uid: 459dfbc6-87c2-4273-a496-a5460d0cfc81
spec:
  automountServiceAccountToken: false
  containers:
  - image: 10.77.0.1:5000/e2e-xlblk/app-2:dev@sha256:258ffe61876e09e2997619c3bee62c25afe40987e0fe71fdf6ec313fba4b9574
    imagePullPolicy: Always
    name: app
    resources:
      requests:
        cpu: 7m
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
    startupProbe:
      exec:
        command:
        - /bin/sh
        - -c
        - '[ "$(cat /build)" != bad ]'
      failureThreshold: 600
      periodSeconds: 2
      successThreshold: 1
      timeoutSeconds: 30
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node1
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 1
  tolerations:
  - key: node.kubernetes.io/unschedulable
    operator: Exists
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    shipkeeper.dev/defaulted: '[{"container":"app","policy":"e2e-xlblk/chore","requests":{"cpu":"7m"}}]'
  creationTimestamp: "2026-12-26T09:34:03Z"
  generateName: web-64fb8c8755-
  generation: 1
  labels:
    app: web
    pod-template-hash: 64fb8c8755
  name: web-64fb8c8755-c4g99
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-64fb8c8755
    uid: 47071d98-2d4c-406e-8443-708d669c1f39
  uid: d710ef5c-2821-4d81-8191-d96751ef0a3e
spec:
  automountServiceAccountToken: false
  containers:
  - image: 10.77.0.1:5000/e2e-xlblk/app-1:dev
    imagePullPolicy: Always
    name: app
    resources:
      requests:
        cpu: 7m
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
    startupProbe:
      exec:
        command:
        - /bin/sh
        - -c
        - '[ "$(cat /build)" != bad ]'
      failureThreshold: 600
      periodSeconds: 2
      successThreshold: 1
      timeoutSeconds: 30
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node1
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 1
  tolerations:
  - key: node.kubernetes.io/unschedulable
    operator: Exists
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    shipkeeper.dev/defaulted: '[{"container":"app","policy":"e2e-xlblk/chore","requests":{"cpu":"7m"}}]'
  creationTimestamp: "2026-12-26T09:34:03Z"
  generateName: worker-6db7bc4795-
  generation: 1
  labels:
    app: worker
    pod-template-hash: 6db7bc4795
  name: worker-6db7bc4795-4j4nm
  namespace: e2e-xlblk
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: worker-6db7bc4795
    uid: e7473609-4a6e-486c-b97d-054cf46f5df0
  uid: 9add8a6e-b168-45a7-8985-0cdd687fc6e5
spec:
  automountServiceAccountToken: false
  containers:
  - image: 10.77.0.1:5000/e2e-xlblk/app-1:dev
    imagePullPolicy: Always
    name: app
    resources:
      requests:
        cpu: 7m
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
    startupProbe:
      exec:
        command:
        - /bin/sh
        - -c
        - '[ "$(cat /build)" != bad ]'
      failureThreshold: 600
      periodSeconds: 2
      successThreshold: 1
      timeoutSeconds: 30
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node3
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 1
  tolerations:
  - key: node.kubernetes.io/unschedulable
    operator: Exists
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
