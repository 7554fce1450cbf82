apiVersion: apps/v1
kind: Deployment
metadata:
  name: shipkeeper-controller-manager
spec:
  # While no replica answers the pod webhook, a new pod can start on an image that was rolled back.
  replicas: 2
  # A Deployment's selector is immutable, so changing this would break upgrades.
  selector:
    matchLabels:
      app.kubernetes.io/name: shipkeeper
  template:
    metadata:
      labels:
        app.kubernetes.io/name: shipkeeper
    spec:
      serviceAccountName: shipkeeper-controller-manager
      # Service links are off, because their variables would start with SHIPKEEPER_ like the operator's settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 15
      nodeSelector:
        kubernetes.io/os: linux
      # The spread is only a preference, so that both replicas also run on a cluster with one node.
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: shipkeeper
          # During an upgrade, only the new pods count, so that they still land on different nodes.
          matchLabelKeys: [pod-template-hash]
      # Only the operator removes a start-up gate's taint, so it must be able to run on a gated node.
      # The keys are named, because tolerating every taint would also put it on cordoned and dedicated nodes.
      tolerations:
        - key: shipkeeper.dev/not-ready
          operator: Exists
        - key: readiness.k8s.io/not-ready
          operator: Exists
        - key: startup-taint.cluster-autoscaler.kubernetes.io/not-ready
          operator: Exists
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: manager
          image: registry.example/shipkeeper:v0.2.0
          command: [/manager]
          env:
            - name: POD_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: SHIPKEEPER_MEMORY_LIMIT
              valueFrom:
                resourceFieldRef:
                  resource: limits.memory
          ports:
            - name: webhook
              containerPort: 9443
            - name: metrics
              containerPort: 8443
            - name: probes
              containerPort: 8081
          livenessProbe:
            httpGet:
              path: /healthz
              port: probes
            periodSeconds: 20
            timeoutSeconds: 10
          readinessProbe:
            httpGet:
              path: /readyz
              port: probes
            periodSeconds: 2
            timeoutSeconds: 5
          lifecycle:
            # The API server keeps calling a pod for a moment after it has left the Service.
            preStop:
              sleep:
                seconds: 2
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
            limits:
              memory: 1Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
