# Input for `promtool test rules`. The spec that runs it writes rules.yaml from the PrometheusRule.
# An entry without exp_alerts says that the alert is not firing.
rule_files: [rules.yaml]
evaluation_interval: 1m
tests:
  - name: one replica is enough, and a target that vanishes is down too
    interval: 1m
    input_series:
      - series: up{job="shipkeeper-metrics", pod="a"}
        values: 0+0x40
      - series: up{job="shipkeeper-metrics", pod="b"}
        values: 1+0x20 stale
      - series: up{job="other"}
        values: 1+0x40
    alert_rule_test:
      - {eval_time: 25m, alertname: ShipkeeperDown}
      - eval_time: 35m
        alertname: ShipkeeperDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No replica of Shipkeeper can be scraped.
              description: No policy is enforced while it is down. Look at its pods.

  - name: a standby replica is no alarm, and another operator's leader no comfort
    interval: 1m
    input_series:
      - series: leader_election_master_status{job="shipkeeper-metrics", namespace="ops", pod="a"}
        values: 0+0x40
      - series: leader_election_master_status{job="shipkeeper-metrics", namespace="ops", pod="b"}
        values: 1+0x20 0+0x20
      - series: leader_election_master_status{job="other", namespace="ops"}
        values: 1+0x40
    alert_rule_test:
      - {eval_time: 25m, alertname: ShipkeeperNoLeader}
      - eval_time: 35m
        alertname: ShipkeeperNoLeader
        exp_alerts:
          - exp_labels: {severity: critical, namespace: ops}
            exp_annotations:
              summary: No replica of Shipkeeper holds the lease.
              description: Only admission works without a leader. Look at the logs in ops.

  - name: a stalled policy alerts until it is deleted
    interval: 1m
    input_series:
      - series: shipkeeper_policy_condition{namespace="ops", kind="TaintPolicy", policy_namespace="shop", policy="bad", condition="Stalled"}
        values: 1+0x20 stale
      - series: shipkeeper_policy_condition{namespace="ops", kind="TaintPolicy", policy_namespace="shop", policy="good", condition="Stalled"}
        values: 0+0x30
    alert_rule_test:
      - {eval_time: 10m, alertname: ShipkeeperPolicyStalled}
      - eval_time: 20m
        alertname: ShipkeeperPolicyStalled
        exp_alerts:
          - exp_labels: {severity: warning, namespace: ops, kind: TaintPolicy, policy_namespace: shop, policy: bad}
            exp_annotations:
              summary: TaintPolicy shop/bad does nothing until someone changes it or the install.
              description: Run kubectl -n shop describe TaintPolicy bad
      - {eval_time: 25m, alertname: ShipkeeperPolicyStalled}

  - name: a stalled policy does not alert twice
    interval: 1m
    input_series:
      - series: shipkeeper_policy_condition{namespace="ops", kind="ImageWatch", policy_namespace="shop", policy="bad", condition="Ready"}
        values: 0+0x20
      - series: shipkeeper_policy_condition{namespace="ops", kind="ImageWatch", policy_namespace="shop", policy="bad", condition="Stalled"}
        values: 0+0x20
      - series: shipkeeper_policy_condition{namespace="ops", kind="ImageWatch", policy_namespace="shop", policy="stalled", condition="Ready"}
        values: 0+0x20
      - series: shipkeeper_policy_condition{namespace="ops", kind="ImageWatch", policy_namespace="shop", policy="stalled", condition="Stalled"}
        values: 1+0x20
    alert_rule_test:
      - {eval_time: 10m, alertname: ShipkeeperPolicyNotReady}
      - eval_time: 20m
        alertname: ShipkeeperPolicyNotReady
        exp_alerts:
          - exp_labels: {severity: warning, namespace: ops, kind: ImageWatch, policy_namespace: shop, policy: bad}
            exp_annotations:
              summary: ImageWatch shop/bad cannot be evaluated or carried out.
              description: Run kubectl -n shop describe ImageWatch bad

  - name: a change of leader does not start the wait again
    interval: 1m
    input_series:
      - series: shipkeeper_policy_condition{namespace="ops", kind="CrashLoopPolicy", policy_namespace="shop", policy="bad", condition="Degraded", pod="a"}
        values: 1+0x10 stale
      - series: shipkeeper_policy_condition{namespace="ops", kind="CrashLoopPolicy", policy_namespace="shop", policy="bad", condition="Degraded", pod="b"}
        values: _x11 1+0x10
    alert_rule_test:
      - {eval_time: 10m, alertname: ShipkeeperTargetsNeedAttention}
      - eval_time: 20m
        alertname: ShipkeeperTargetsNeedAttention
        exp_alerts:
          - exp_labels: {severity: warning, namespace: ops, kind: CrashLoopPolicy, policy_namespace: shop, policy: bad}
            exp_annotations:
              summary: CrashLoopPolicy shop/bad has a target that needs a person.
              description: Run kubectl -n shop describe CrashLoopPolicy bad

  - name: pods slip past admission
    interval: 1m
    input_series:
      - series: shipkeeper_policy_condition{namespace="ops", kind="ResourceDefaultPolicy", policy_namespace="shop", policy="bad", condition="AdmissionReady"}
        values: 0+0x20
      - series: shipkeeper_policy_condition{namespace="ops", kind="ResourceDefaultPolicy", policy_namespace="shop", policy="good", condition="AdmissionReady"}
        values: 1+0x20
    alert_rule_test:
      - {eval_time: 10m, alertname: ShipkeeperAdmissionUnavailable}
      - eval_time: 20m
        alertname: ShipkeeperAdmissionUnavailable
        exp_alerts:
          - exp_labels: {severity: warning, namespace: ops, kind: ResourceDefaultPolicy, policy_namespace: shop, policy: bad}
            exp_annotations:
              summary: Pods are being created without the changes of ResourceDefaultPolicy shop/bad.
              description: Run kubectl -n shop describe ResourceDefaultPolicy bad

  - name: admission is quick, and then slow
    interval: 1m
    input_series:
      - series: shipkeeper_admission_duration_seconds_bucket{namespace="ops", le="0.18225"}
        values: 0+60x20 1200+0x30
      - series: shipkeeper_admission_duration_seconds_bucket{namespace="ops", le="1.64025"}
        values: 0+60x50
      - series: shipkeeper_admission_duration_seconds_bucket{namespace="ops", le="+Inf"}
        values: 0+60x50
    alert_rule_test:
      - {eval_time: 30m, alertname: ShipkeeperAdmissionSlow}
      - eval_time: 45m
        alertname: ShipkeeperAdmissionSlow
        exp_alerts:
          - exp_labels: {severity: warning, namespace: ops}
            exp_annotations:
              summary: Shipkeeper is delaying the creation of pods or nodes.
              description: One admission in a hundred takes over half a second. Look at its CPU and at the API server.

  - name: a registry is down for long
    interval: 1m
    input_series:
      - series: shipkeeper_policy_condition{namespace="ops", kind="ImageWatch", policy_namespace="shop", policy="bad", condition="RegistriesReachable"}
        values: 0+0x40
      - series: shipkeeper_policy_condition{namespace="ops", kind="ImageWatch", policy_namespace="shop", policy="blip", condition="RegistriesReachable"}
        values: 0+0x20 1+0x20
    alert_rule_test:
      - {eval_time: 25m, alertname: ShipkeeperRegistryUnreachable}
      - eval_time: 35m
        alertname: ShipkeeperRegistryUnreachable
        exp_alerts:
          - exp_labels: {severity: warning, namespace: ops, kind: ImageWatch, policy_namespace: shop, policy: bad}
            exp_annotations:
              summary: ImageWatch shop/bad cannot check an image.
              description: Run kubectl -n shop describe ImageWatch bad

  - name: a cap holds taints back
    interval: 1m
    input_series:
      - series: shipkeeper_policy_condition{namespace="ops", kind="TaintPolicy", policy_namespace="shop", policy="bad", condition="Limited"}
        values: 1+0x20
      - series: shipkeeper_policy_condition{namespace="ops", kind="TaintPolicy", policy_namespace="shop", policy="good", condition="Limited"}
        values: 0+0x20
    alert_rule_test:
      - {eval_time: 10m, alertname: ShipkeeperTaintsLimited}
      - eval_time: 20m
        alertname: ShipkeeperTaintsLimited
        exp_alerts:
          - exp_labels: {severity: warning, namespace: ops, kind: TaintPolicy, policy_namespace: shop, policy: bad}
            exp_annotations:
              summary: More nodes call for a taint than TaintPolicy shop/bad may taint.
              description: Run kubectl -n shop describe TaintPolicy bad

  - name: a target is named while it needs a person, whatever its state
    interval: 1m
    input_series:
      - series: shipkeeper_target_needs_attention{namespace="ops", kind="ImageWatch", policy_namespace="ops", policy="follow", target_kind="Deployment", target_namespace="shop", target="api", state="RolledBack"}
        values: 1+0x9 stale
      - series: shipkeeper_target_needs_attention{namespace="ops", kind="ImageWatch", policy_namespace="ops", policy="follow", target_kind="Deployment", target_namespace="shop", target="api", state="Failed"}
        values: _x10 1+0x10 stale
      - series: shipkeeper_target_needs_attention{namespace="ops", kind="TaintPolicy", policy_namespace="ops", policy="disk", target_kind="Node", target="gpu-1", state="Limited"}
        values: 1+0x20 stale
    alert_rule_test:
      - {eval_time: 10m, alertname: ShipkeeperTargetNeedsAttention}
      - eval_time: 18m
        alertname: ShipkeeperTargetNeedsAttention
        exp_alerts:
          - exp_labels: {severity: warning, namespace: ops, kind: ImageWatch, policy_namespace: ops, policy: follow, target_kind: Deployment, target_namespace: shop, target: api}
            exp_annotations:
              summary: Deployment api needs a person, says ImageWatch ops/follow.
              description: Run kubectl shipkeeper why Deployment/api -n shop
          - exp_labels: {severity: warning, namespace: ops, kind: TaintPolicy, policy_namespace: ops, policy: disk, target_kind: Node, target: gpu-1}
            exp_annotations:
              summary: Node gpu-1 needs a person, says TaintPolicy ops/disk.
              description: Run kubectl shipkeeper why Node/gpu-1
      - {eval_time: 25m, alertname: ShipkeeperTargetNeedsAttention}

  - name: a freeze alerts once it has lasted a day, and a receiver once it has failed for a while
    interval: 1m
    input_series:
      - series: shipkeeper_policy_condition{namespace="ops", kind="ImageWatch", policy_namespace="shop", policy="follow", condition="Frozen"}
        values: 1+0x1500 0+0x10
      - series: shipkeeper_policy_condition{namespace="ops", kind="ImageWatch", policy_namespace="shop", policy="follow", condition="NotificationsDelivered"}
        values: 0+0x20 1+0x10
    alert_rule_test:
      - {eval_time: 23h, alertname: ShipkeeperFrozenForLong}
      - eval_time: 1450m
        alertname: ShipkeeperFrozenForLong
        exp_alerts:
          - exp_labels: {severity: warning, namespace: ops}
            exp_annotations:
              summary: Some of Shipkeeper's policies have been frozen for a day.
              description: Run kubectl shipkeeper status -A
      - {eval_time: 1505m, alertname: ShipkeeperFrozenForLong}
      - eval_time: 18m
        alertname: ShipkeeperNotificationsFailing
        exp_alerts:
          - exp_labels: {severity: warning, namespace: ops, kind: ImageWatch, policy_namespace: shop, policy: follow}
            exp_annotations:
              summary: ImageWatch shop/follow cannot reach one of its receivers.
              description: Run kubectl -n shop describe ImageWatch follow
      - {eval_time: 25m, alertname: ShipkeeperNotificationsFailing}
