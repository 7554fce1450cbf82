apiVersion: apps/v1
kind: Deployment
metadata:
  name: shipkeeper-controller-manager
  namespace: shipkeeper-system
spec:
  template:
    spec:
      containers:
        - name: manager
          volumeMounts:
            # Go trusts every file in this folder, besides the image's own certificates.
            - name: trusted-ca
              mountPath: /etc/pki/tls/certs
              readOnly: true
      volumes:
        - name: trusted-ca
          configMap:
            name: shipkeeper-trusted-ca
            optional: true
