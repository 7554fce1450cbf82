apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/name: shipkeeper
  name: shipkeeper-controller-manager
  namespace: shipkeeper-system
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: shipkeeper
  strategy: {}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: shipkeeper
    spec:
      containers:
      - command:
        - /manager
        env:
        - name: POD_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.namespace
        - name: SHIPKEEPER_MEMORY_LIMIT
          valueFrom:
            resourceFieldRef:
              divisor: "0"
              resource: limits.memory
        image: registry.example/shipkeeper:v0.2.0
        lifecycle:
          preStop:
            sleep:
              seconds: 2
        livenessProbe:
          httpGet:
            path: /healthz
            port: probes
          periodSeconds: 20
          timeoutSeconds: 10
        name: manager
        ports:
        - containerPort: 9443
          name: webhook
        - containerPort: 8443
          name: metrics
        - containerPort: 8081
          name: probes
        readinessProbe:
          httpGet:
            path: /readyz
            port: probes
          periodSeconds: 2
          timeoutSeconds: 5
        resources:
          limits:
            memory: 1Gi
          requests:
            cpu: 100m
            memory: 128Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: shipkeeper-controller-manager
      terminationGracePeriodSeconds: 15
      tolerations:
      - key: shipkeeper.dev/not-ready
        operator: Exists
      - key: readiness.k8s.io/not-ready
        operator: Exists
      - key: startup-taint.cluster-autoscaler.kubernetes.io/not-ready
        operator: Exists
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app.kubernetes.io/name: shipkeeper
        matchLabelKeys:
        - pod-template-hash
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
