# docs/monitoring.md has a runbook entry for each alert, and test/monitoring/alerts.yaml has a test for each.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: shipkeeper
  namespace: shipkeeper-system
  labels:
    app.kubernetes.io/name: shipkeeper
spec:
  groups:
    - name: shipkeeper
      rules:
        - alert: ShipkeeperDown
          expr: absent(up{job="shipkeeper-metrics"} == 1)
          for: 10m
          labels:
            severity: critical
          annotations:
            summary: No replica of Shipkeeper can be scraped.
            description: No policy is enforced while it is down. Look at its pods.
        - alert: ShipkeeperNoLeader
          expr: max by (namespace) (leader_election_master_status{job="shipkeeper-metrics"}) == 0
          for: 10m
          labels:
            severity: critical
          annotations:
            summary: No replica of Shipkeeper holds the lease.
            description: Only admission works without a leader. Look at the logs in {{ $labels.namespace }}.
        - alert: ShipkeeperPolicyStalled
          expr: max by (namespace, kind, policy_namespace, policy) (shipkeeper_policy_condition{condition="Stalled"}) == 1
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.policy_namespace }}/{{ $labels.policy }} does nothing until someone changes it or the install."
            description: Run kubectl -n {{ $labels.policy_namespace }} describe {{ $labels.kind }} {{ $labels.policy }}
        - alert: ShipkeeperPolicyNotReady
          expr: |-
            max by (namespace, kind, policy_namespace, policy) (shipkeeper_policy_condition{condition="Ready"}) == 0
            unless
            max by (namespace, kind, policy_namespace, policy) (shipkeeper_policy_condition{condition="Stalled"}) == 1
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.policy_namespace }}/{{ $labels.policy }} cannot be evaluated or carried out."
            description: Run kubectl -n {{ $labels.policy_namespace }} describe {{ $labels.kind }} {{ $labels.policy }}
        - alert: ShipkeeperTargetsNeedAttention
          expr: max by (namespace, kind, policy_namespace, policy) (shipkeeper_policy_condition{condition="Degraded"}) == 1
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.policy_namespace }}/{{ $labels.policy }} has a target that needs a person."
            description: Run kubectl -n {{ $labels.policy_namespace }} describe {{ $labels.kind }} {{ $labels.policy }}
        - alert: ShipkeeperTargetNeedsAttention
          expr: max by (namespace, kind, policy_namespace, policy, target_kind, target_namespace, target) (shipkeeper_target_needs_attention) == 1
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.target_kind }} {{ $labels.target }} needs a person, says {{ $labels.kind }} {{ $labels.policy_namespace }}/{{ $labels.policy }}."
            description: Run kubectl shipkeeper why {{ $labels.target_kind }}/{{ $labels.target }}{{ with $labels.target_namespace }} -n {{ . }}{{ end }}
        - alert: ShipkeeperFrozenForLong
          expr: count by (namespace) (shipkeeper_policy_condition{condition="Frozen"} == 1)
          for: 24h
          labels:
            severity: warning
          annotations:
            summary: Some of Shipkeeper's policies have been frozen for a day.
            description: Run kubectl shipkeeper status -A
        - alert: ShipkeeperNotificationsFailing
          expr: max by (namespace, kind, policy_namespace, policy) (shipkeeper_policy_condition{condition="NotificationsDelivered"}) == 0
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.policy_namespace }}/{{ $labels.policy }} cannot reach one of its receivers."
            description: Run kubectl -n {{ $labels.policy_namespace }} describe {{ $labels.kind }} {{ $labels.policy }}
        - alert: ShipkeeperAdmissionUnavailable
          expr: max by (namespace, kind, policy_namespace, policy) (shipkeeper_policy_condition{condition="AdmissionReady"}) == 0
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: Pods are being created without the changes of {{ $labels.kind }} {{ $labels.policy_namespace }}/{{ $labels.policy }}.
            description: Run kubectl -n {{ $labels.policy_namespace }} describe {{ $labels.kind }} {{ $labels.policy }}
        - alert: ShipkeeperAdmissionSlow
          expr: histogram_quantile(0.99, sum by (namespace, le) (rate(shipkeeper_admission_duration_seconds_bucket[5m]))) > 0.5
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: Shipkeeper is delaying the creation of pods or nodes.
            description: One admission in a hundred takes over half a second. Look at its CPU and at the API server.
        - alert: ShipkeeperRegistryUnreachable
          expr: max by (namespace, kind, policy_namespace, policy) (shipkeeper_policy_condition{condition="RegistriesReachable"}) == 0
          for: 30m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.policy_namespace }}/{{ $labels.policy }} cannot check an image."
            description: Run kubectl -n {{ $labels.policy_namespace }} describe {{ $labels.kind }} {{ $labels.policy }}
        - alert: ShipkeeperTaintsLimited
          expr: max by (namespace, kind, policy_namespace, policy) (shipkeeper_policy_condition{condition="Limited"}) == 1
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: More nodes call for a taint than {{ $labels.kind }} {{ $labels.policy_namespace }}/{{ $labels.policy }} may taint.
            description: Run kubectl -n {{ $labels.policy_namespace }} describe {{ $labels.kind }} {{ $labels.policy }}
