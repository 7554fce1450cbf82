apiVersion: apps/v1
kind: Deployment
metadata:
  name: shipkeeper-controller-manager
spec:
  replicas: 1
  # A selector can never change.
  selector:
    matchLabels:
      app.kubernetes.io/name: shipkeeper
  template:
    metadata:
      labels:
        app.kubernetes.io/name: shipkeeper
    spec:
      serviceAccountName: shipkeeper-controller-manager
      # A Service's variables would start with SHIPKEEPER_, like the settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 15
      nodeSelector:
        kubernetes.io/os: linux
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
            # The API server goes on calling a pod for a moment after it has left the Service.
            preStop:
              sleep:
                seconds: 2
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
            limits:
              memory: 768Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
