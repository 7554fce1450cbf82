# Empty fields keep the release's own image. For a mirror, set the repository alone.
image:
  repository: ""
  tag: ""
  digest: ""
imagePullSecrets: []

# One replica acts, and all answer the webhooks. More than one get a disruption budget.
replicas: 2

# true: create no cluster-wide role, and act in watchNamespaces only.
namespaced: false
# The namespaces to act in. Empty: all, or for a namespaced install the release's own.
watchNamespaces: []
# Adds the pod webhook to a namespaced install. Only a cluster administrator can.
podWebhook: false
# false leaves out the webhook on Nodes, which GKE Autopilot refuses. A namespaced install never has it.
nodeWebhook: true

# Whether this release holds the CRDs, and the roles that add them to admin, edit and view.
# null: yes, unless it is namespaced. An uninstall leaves the CRDs in place.
installCRDs: null

# Lets the operator create and delete Secrets, which only a CrashLoopPolicy's secrets.recreate needs.
secretRecreate: false

# The operator's settings, such as SHIPKEEPER_ALLOWED_REGISTRIES or HTTPS_PROXY.
env: {}

# Merged over the operator's own requests and limits.
resources: {}
nodeSelector: {}
# Added to the operator's own tolerations for start-up gates.
tolerations: []
affinity: {}
priorityClassName: ""
podLabels: {}
podAnnotations: {}
serviceAccountAnnotations: {}
volumes: []
volumeMounts: []
