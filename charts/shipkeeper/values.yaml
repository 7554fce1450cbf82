# Empty fields keep the release's own image. For a mirror, set only the repository.
image:
  repository: ""
  tag: ""
  digest: ""
imagePullSecrets: []

# The leader acts, and every replica serves the webhooks. With more than one replica, the chart adds a PodDisruptionBudget.
replicas: 2

# If true, the chart creates no cluster-wide role, and the operator acts only in watchNamespaces.
namespaced: false
# The namespaces to act in. Empty means all, or the release's own namespace in a namespaced install.
watchNamespaces: []
# Adds the pod webhook to a namespaced install. This needs a cluster administrator.
podWebhook: false
# false leaves out the webhook on Nodes, which GKE Autopilot refuses. A namespaced install never has it.
nodeWebhook: true

# Whether this release holds the CRDs, and the roles that add them to admin, edit and view.
# null means yes, unless the install is namespaced. An uninstall leaves the CRDs in place.
installCRDs: null

# Lets the operator create and delete Secrets, which only a CrashLoopPolicy's secrets.recreate needs.
secretRecreate: false

# Adds a ServiceMonitor, the alert rules and the Grafana dashboard. It needs the Prometheus Operator's CRDs.
monitoring: false
# Labels for those objects, such as the one by which your Prometheus selects them.
monitoringLabels: {}

# Turns on the receiver of push notifications. It names a Secret in the release's namespace that has the key token.
receiverSecret: ""

# How many workloads may be disrupted at one time, over all policies. 0 means no cap.
maxDisruptions: 0
# The hosts that a policy outside the admin namespaces may notify, as host[:port]. * matches any text.
allowedNotificationHosts: []
# How often to read the metrics API, from 5s to 1h. Empty means 1m.
usageInterval: ""

# The operator's other settings, such as SHIPKEEPER_ALLOWED_REGISTRIES or HTTPS_PROXY.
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
