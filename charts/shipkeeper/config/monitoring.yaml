apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/name: shipkeeper
  name: shipkeeper-scraper
  namespace: shipkeeper-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: shipkeeper
  name: shipkeeper-scraper
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: shipkeeper-metrics-reader
subjects:
- kind: ServiceAccount
  name: shipkeeper-scraper
  namespace: shipkeeper-system
---
apiVersion: v1
data:
  shipkeeper.json: |
    {
      "uid": "shipkeeper",
      "title": "Shipkeeper",
      "schemaVersion": 39,
      "refresh": "1m",
      "time": {"from": "now-6h", "to": "now"},
      "templating": {"list": [{"name": "datasource", "label": "Prometheus", "type": "datasource", "query": "prometheus"}]},
      "panels": [
        {
          "id": 1,
          "title": "Replicas up",
          "type": "stat",
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "gridPos": {"x": 0, "y": 0, "w": 6, "h": 4},
          "fieldConfig": {"defaults": {"thresholds": {"mode": "absolute", "steps": [{"color": "red", "value": null}, {"color": "green", "value": 1}]}}},
          "targets": [
            {"refId": "A", "expr": "sum(up{job=\"shipkeeper-metrics\"})", "instant": true}
          ]
        },
        {
          "id": 2,
          "title": "Policies",
          "type": "stat",
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "gridPos": {"x": 6, "y": 0, "w": 6, "h": 4},
          "fieldConfig": {"defaults": {"thresholds": {"mode": "absolute", "steps": [{"color": "text", "value": null}]}}},
          "targets": [
            {"refId": "A", "expr": "count(max by (kind, policy_namespace, policy) (shipkeeper_policy_condition{condition=\"Ready\"})) or vector(0)", "instant": true}
          ]
        },
        {
          "id": 3,
          "title": "Stalled policies",
          "type": "stat",
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "gridPos": {"x": 12, "y": 0, "w": 6, "h": 4},
          "fieldConfig": {"defaults": {"thresholds": {"mode": "absolute", "steps": [{"color": "green", "value": null}, {"color": "red", "value": 1}]}}},
          "targets": [
            {"refId": "A", "expr": "sum(max by (kind, policy_namespace, policy) (shipkeeper_policy_condition{condition=\"Stalled\"})) or vector(0)", "instant": true}
          ]
        },
        {
          "id": 4,
          "title": "Degraded policies",
          "type": "stat",
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "gridPos": {"x": 18, "y": 0, "w": 6, "h": 4},
          "fieldConfig": {"defaults": {"thresholds": {"mode": "absolute", "steps": [{"color": "green", "value": null}, {"color": "orange", "value": 1}]}}},
          "targets": [
            {"refId": "A", "expr": "sum(max by (kind, policy_namespace, policy) (shipkeeper_policy_condition{condition=\"Degraded\"})) or vector(0)", "instant": true}
          ]
        },
        {
          "id": 5,
          "title": "Targets by kind and state",
          "type": "timeseries",
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "gridPos": {"x": 0, "y": 4, "w": 12, "h": 8},
          "fieldConfig": {"defaults": {"unit": "short", "min": 0}},
          "targets": [
            {"refId": "A", "expr": "sum by (kind, state) (shipkeeper_targets)", "legendFormat": "{{kind}} {{state}}"}
          ]
        },
        {
          "id": 6,
          "title": "Policies that need a person",
          "type": "timeseries",
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "gridPos": {"x": 12, "y": 4, "w": 12, "h": 8},
          "fieldConfig": {"defaults": {"unit": "short", "min": 0}},
          "targets": [
            {"refId": "A", "expr": "max by (kind, policy_namespace, policy, condition) (shipkeeper_policy_condition{condition=~\"Stalled|Degraded\"}) == 1", "legendFormat": "{{kind}} {{policy_namespace}}/{{policy}}: {{condition}}"}
          ]
        },
        {
          "id": 15,
          "title": "Targets that need a person",
          "type": "timeseries",
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "gridPos": {"x": 0, "y": 12, "w": 12, "h": 8},
          "fieldConfig": {"defaults": {"unit": "short", "min": 0}},
          "targets": [
            {"refId": "A", "expr": "max by (target_kind, target_namespace, target, state, cause) (shipkeeper_target_needs_attention)", "legendFormat": "{{target_kind}} {{target_namespace}}/{{target}}: {{state}} {{cause}}"}
          ]
        },
        {
          "id": 16,
          "title": "Policies that are held back",
          "type": "timeseries",
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "gridPos": {"x": 12, "y": 12, "w": 12, "h": 8},
          "fieldConfig": {"defaults": {"unit": "short", "min": 0}},
          "targets": [
            {"refId": "A", "expr": "sum by (condition) (max by (kind, policy_namespace, policy, condition) (shipkeeper_policy_condition{condition=~\"Frozen|SharedOutage|Limited|Conflicting|MetricsUnavailable\"}))", "legendFormat": "{{condition}}"}
          ]
        },
        {
          "id": 17,
          "title": "Policies with a warning",
          "type": "timeseries",
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "gridPos": {"x": 0, "y": 20, "w": 12, "h": 8},
          "fieldConfig": {"defaults": {"unit": "short", "min": 0}},
          "targets": [
            {"refId": "A", "expr": "sum by (condition) (1 - max by (kind, policy_namespace, policy, condition) (shipkeeper_policy_condition{condition=~\"AdmissionReady|RegistriesReachable|NotificationsDelivered|WorkloadsHealthy|UpToDate|ReadinessProbed|ConditionsReported\"}))", "legendFormat": "not {{condition}}"}
          ]
        },
        {
          "id": 18,
          "title": "Notifications",
          "type": "timeseries",
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "gridPos": {"x": 12, "y": 20, "w": 12, "h": 8},
          "fieldConfig": {"defaults": {"unit": "ops", "min": 0}},
          "targets": [
            {"refId": "A", "expr": "sum by (format, result) (rate(shipkeeper_notifications_total[$__rate_interval]))", "legendFormat": "{{format}}: {{result}}"}
          ]
        },
        {
          "id": 7,
          "title": "Actions",
          "type": "timeseries",
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "gridPos": {"x": 0, "y": 28, "w": 12, "h": 8},
          "fieldConfig": {"defaults": {"unit": "ops", "min": 0}},
          "targets": [
            {"refId": "A", "expr": "sum by (kind, action, result) (rate(shipkeeper_actions_total[$__rate_interval]))", "legendFormat": "{{kind}} {{action}} ({{result}})"},
            {"refId": "B", "expr": "sum(rate(shipkeeper_events_dropped_total[$__rate_interval]))", "legendFormat": "Events lost"}
          ]
        },
        {
          "id": 8,
          "title": "From a new digest to ready pods, over the last hour",
          "type": "timeseries",
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "gridPos": {"x": 12, "y": 28, "w": 12, "h": 8},
          "fieldConfig": {"defaults": {"unit": "s", "min": 0}},
          "targets": [
            {"refId": "A", "expr": "histogram_quantile(0.5, sum by (le) (rate(shipkeeper_image_delivery_duration_seconds_bucket[1h])))", "legendFormat": "median"},
            {"refId": "B", "expr": "histogram_quantile(0.99, sum by (le) (rate(shipkeeper_image_delivery_duration_seconds_bucket[1h])))", "legendFormat": "99th percentile"}
          ]
        },
        {
          "id": 9,
          "title": "Registry requests",
          "type": "timeseries",
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "gridPos": {"x": 0, "y": 36, "w": 12, "h": 8},
          "fieldConfig": {"defaults": {"unit": "reqps", "min": 0}},
          "targets": [
            {"refId": "A", "expr": "sum by (registry, result) (rate(shipkeeper_registry_requests_total[$__rate_interval]))", "legendFormat": "{{registry}} {{result}}"}
          ]
        },
        {
          "id": 10,
          "title": "Admission latency",
          "type": "timeseries",
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "gridPos": {"x": 12, "y": 36, "w": 12, "h": 8},
          "fieldConfig": {"defaults": {"unit": "s", "min": 0}},
          "targets": [
            {"refId": "A", "expr": "histogram_quantile(0.5, sum by (resource, le) (rate(shipkeeper_admission_duration_seconds_bucket[$__rate_interval])))", "legendFormat": "{{resource}}, median"},
            {"refId": "B", "expr": "histogram_quantile(0.99, sum by (resource, le) (rate(shipkeeper_admission_duration_seconds_bucket[$__rate_interval])))", "legendFormat": "{{resource}}, 99th percentile"}
          ]
        },
        {
          "id": 11,
          "title": "Work waiting",
          "type": "timeseries",
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "gridPos": {"x": 0, "y": 44, "w": 12, "h": 8},
          "fieldConfig": {"defaults": {"unit": "short", "min": 0}},
          "targets": [
            {"refId": "A", "expr": "sum by (name) (workqueue_depth{job=\"shipkeeper-metrics\"})", "legendFormat": "{{name}}"}
          ]
        },
        {
          "id": 12,
          "title": "Evaluations that failed",
          "type": "timeseries",
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "gridPos": {"x": 12, "y": 44, "w": 12, "h": 8},
          "fieldConfig": {"defaults": {"unit": "ops", "min": 0}},
          "targets": [
            {"refId": "A", "expr": "sum by (controller) (rate(controller_runtime_reconcile_errors_total{job=\"shipkeeper-metrics\"}[$__rate_interval]))", "legendFormat": "{{controller}}"}
          ]
        },
        {
          "id": 13,
          "title": "CPU, in cores",
          "type": "timeseries",
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "gridPos": {"x": 0, "y": 52, "w": 12, "h": 8},
          "fieldConfig": {"defaults": {"unit": "short", "min": 0}},
          "targets": [
            {"refId": "A", "expr": "rate(process_cpu_seconds_total{job=\"shipkeeper-metrics\"}[$__rate_interval])", "legendFormat": "{{pod}}"}
          ]
        },
        {
          "id": 14,
          "title": "Memory",
          "type": "timeseries",
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "gridPos": {"x": 12, "y": 52, "w": 12, "h": 8},
          "fieldConfig": {"defaults": {"unit": "bytes", "min": 0}},
          "targets": [
            {"refId": "A", "expr": "process_resident_memory_bytes{job=\"shipkeeper-metrics\"}", "legendFormat": "{{pod}}"}
          ]
        }
      ]
    }
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/name: shipkeeper
    grafana_dashboard: "1"
  name: shipkeeper-dashboard
  namespace: shipkeeper-system
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    kubernetes.io/service-account.name: shipkeeper-scraper
  labels:
    app.kubernetes.io/name: shipkeeper
  name: shipkeeper-scraper
  namespace: shipkeeper-system
type: kubernetes.io/service-account-token
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  labels:
    app.kubernetes.io/name: shipkeeper
  name: shipkeeper
  namespace: shipkeeper-system
spec:
  groups:
  - name: shipkeeper
    rules:
    - alert: ShipkeeperDown
      annotations:
        description: No policy is enforced while it is down. Look at its pods.
        summary: No replica of Shipkeeper can be scraped.
      expr: absent(up{job="shipkeeper-metrics"} == 1)
      for: 10m
      labels:
        severity: critical
    - alert: ShipkeeperNoLeader
      annotations:
        description: Only admission works without a leader. Look at the logs in {{
          $labels.namespace }}.
        summary: No replica of Shipkeeper holds the lease.
      expr: max by (namespace) (leader_election_master_status{job="shipkeeper-metrics"})
        == 0
      for: 10m
      labels:
        severity: critical
    - alert: ShipkeeperPolicyStalled
      annotations:
        description: Run kubectl -n {{ $labels.policy_namespace }} describe {{ $labels.kind
          }} {{ $labels.policy }}
        summary: '{{ $labels.kind }} {{ $labels.policy_namespace }}/{{ $labels.policy
          }} does nothing until someone changes it or the install.'
      expr: max by (namespace, kind, policy_namespace, policy) (shipkeeper_policy_condition{condition="Stalled"})
        == 1
      for: 15m
      labels:
        severity: warning
    - alert: ShipkeeperPolicyNotReady
      annotations:
        description: Run kubectl -n {{ $labels.policy_namespace }} describe {{ $labels.kind
          }} {{ $labels.policy }}
        summary: '{{ $labels.kind }} {{ $labels.policy_namespace }}/{{ $labels.policy
          }} cannot be evaluated or carried out.'
      expr: |-
        max by (namespace, kind, policy_namespace, policy) (shipkeeper_policy_condition{condition="Ready"}) == 0
        unless
        max by (namespace, kind, policy_namespace, policy) (shipkeeper_policy_condition{condition="Stalled"}) == 1
      for: 15m
      labels:
        severity: warning
    - alert: ShipkeeperTargetsNeedAttention
      annotations:
        description: Run kubectl -n {{ $labels.policy_namespace }} describe {{ $labels.kind
          }} {{ $labels.policy }}
        summary: '{{ $labels.kind }} {{ $labels.policy_namespace }}/{{ $labels.policy
          }} has a target that needs a person.'
      expr: max by (namespace, kind, policy_namespace, policy) (shipkeeper_policy_condition{condition="Degraded"})
        == 1
      for: 15m
      labels:
        severity: warning
    - alert: ShipkeeperTargetNeedsAttention
      annotations:
        description: Run kubectl shipkeeper why {{ $labels.target_kind }}/{{ $labels.target
          }}{{ with $labels.target_namespace }} -n {{ . }}{{ end }}
        summary: '{{ $labels.target_kind }} {{ $labels.target }} needs a person, says
          {{ $labels.kind }} {{ $labels.policy_namespace }}/{{ $labels.policy }}.'
      expr: max by (namespace, kind, policy_namespace, policy, target_kind, target_namespace,
        target) (shipkeeper_target_needs_attention) == 1
      for: 15m
      labels:
        severity: warning
    - alert: ShipkeeperFrozenForLong
      annotations:
        description: Run kubectl shipkeeper status -A
        summary: Some of Shipkeeper's policies have been frozen for a day.
      expr: count by (namespace) (shipkeeper_policy_condition{condition="Frozen"}
        == 1)
      for: 24h
      labels:
        severity: warning
    - alert: ShipkeeperNotificationsFailing
      annotations:
        description: Run kubectl -n {{ $labels.policy_namespace }} describe {{ $labels.kind
          }} {{ $labels.policy }}
        summary: '{{ $labels.kind }} {{ $labels.policy_namespace }}/{{ $labels.policy
          }} cannot reach one of its receivers.'
      expr: max by (namespace, kind, policy_namespace, policy) (shipkeeper_policy_condition{condition="NotificationsDelivered"})
        == 0
      for: 15m
      labels:
        severity: warning
    - alert: ShipkeeperAdmissionUnavailable
      annotations:
        description: Run kubectl -n {{ $labels.policy_namespace }} describe {{ $labels.kind
          }} {{ $labels.policy }}
        summary: Pods are being created without the changes of {{ $labels.kind }}
          {{ $labels.policy_namespace }}/{{ $labels.policy }}.
      expr: max by (namespace, kind, policy_namespace, policy) (shipkeeper_policy_condition{condition="AdmissionReady"})
        == 0
      for: 15m
      labels:
        severity: warning
    - alert: ShipkeeperAdmissionSlow
      annotations:
        description: One admission in a hundred takes over half a second. Look at
          its CPU and at the API server.
        summary: Shipkeeper is delaying the creation of pods or nodes.
      expr: histogram_quantile(0.99, sum by (namespace, le) (rate(shipkeeper_admission_duration_seconds_bucket[5m])))
        > 0.5
      for: 15m
      labels:
        severity: warning
    - alert: ShipkeeperRegistryUnreachable
      annotations:
        description: Run kubectl -n {{ $labels.policy_namespace }} describe {{ $labels.kind
          }} {{ $labels.policy }}
        summary: '{{ $labels.kind }} {{ $labels.policy_namespace }}/{{ $labels.policy
          }} cannot check an image.'
      expr: max by (namespace, kind, policy_namespace, policy) (shipkeeper_policy_condition{condition="RegistriesReachable"})
        == 0
      for: 30m
      labels:
        severity: warning
    - alert: ShipkeeperTaintsLimited
      annotations:
        description: Run kubectl -n {{ $labels.policy_namespace }} describe {{ $labels.kind
          }} {{ $labels.policy }}
        summary: More nodes call for a taint than {{ $labels.kind }} {{ $labels.policy_namespace
          }}/{{ $labels.policy }} may taint.
      expr: max by (namespace, kind, policy_namespace, policy) (shipkeeper_policy_condition{condition="Limited"})
        == 1
      for: 15m
      labels:
        severity: warning
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  labels:
    app.kubernetes.io/name: shipkeeper
  name: shipkeeper
  namespace: shipkeeper-system
spec:
  endpoints:
  - authorization:
      credentials:
        key: token
        name: shipkeeper-scraper
    port: metrics
    scheme: https
    tlsConfig:
      insecureSkipVerify: true
  selector:
    matchLabels:
      app.kubernetes.io/component: metrics
      app.kubernetes.io/name: shipkeeper
