apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: receiver
    app.kubernetes.io/name: shipkeeper
  name: shipkeeper-receiver
  namespace: shipkeeper-system
spec:
  ports:
  - name: http
    port: 80
    targetPort: receiver
  selector:
    app.kubernetes.io/name: shipkeeper
