apiVersion: apps/v1
kind: Deployment
metadata:
  name: shipkeeper-controller-manager
spec:
  template:
    spec:
      containers:
        - name: manager
          env:
            # The token is read from a file, so that a new one takes effect without a restart.
            - name: SHIPKEEPER_RECEIVER_TOKEN_FILE
              value: /etc/shipkeeper/receiver/token
          ports:
            - name: receiver
              containerPort: 9292
          volumeMounts:
            - name: receiver-token
              mountPath: /etc/shipkeeper/receiver
              readOnly: true
      volumes:
        - name: receiver-token
          secret:
            secretName: shipkeeper-receiver
