{{- $deployment := include "shipkeeper.config" (list . "deployment") | fromYaml }}
{{- $template := $deployment.spec.template }}
{{- $pod := $template.spec }}
{{- $container := first $pod.containers }}
{{- $env := deepCopy .Values.env }}
{{- $volumes := .Values.volumes }}
{{- $mounts := .Values.volumeMounts }}

{{- if hasKey $env "WATCH_NAMESPACE" }}
{{- fail "set watchNamespaces in place of env.WATCH_NAMESPACE, so that the roles and the webhook follow it" }}
{{- end }}
{{- with include "shipkeeper.watched" . }}
{{- $_ := set $env "WATCH_NAMESPACE" . }}
{{- end }}

{{- $settings := dict "maxDisruptions" (int .Values.maxDisruptions) "usageInterval" .Values.usageInterval
  "allowedNotificationHosts" (join "," .Values.allowedNotificationHosts) }}
{{- range $name, $value := $settings }}
{{- if $value }}
{{- $variable := printf "SHIPKEEPER_%s" (snakecase $name | upper) }}
{{- if hasKey $env $variable }}
{{- fail (printf "set either %s or env.%s, not both" $name $variable) }}
{{- end }}
{{- $_ := set $env $variable $value }}
{{- end }}
{{- end }}

{{- if .Values.namespaced }}
{{- /* Metrics are off, because authenticating a scraper needs a cluster-wide role. */}}
{{- $env = merge $env (dict "SHIPKEEPER_METRICS_BIND_ADDRESS" "0") }}
{{- if .Values.podWebhook }}
{{- $volumes = append $volumes (dict "name" "webhook-certificate" "secret" (dict "secretName" "shipkeeper-webhook-tls")) }}
{{- $mounts = append $mounts (dict "name" "webhook-certificate" "mountPath" "/tmp/k8s-webhook-server/serving-certs" "readOnly" true) }}
{{- else }}
{{- $_ := set $env "SHIPKEEPER_WEBHOOK_BIND_ADDRESS" "0" }}
{{- end }}
{{- end }}

{{- with .Values.receiverSecret }}
{{- $env = merge $env (dict "SHIPKEEPER_RECEIVER_TOKEN_FILE" "/etc/shipkeeper/receiver/token") }}
{{- $volumes = append $volumes (dict "name" "receiver-token" "secret" (dict "secretName" .)) }}
{{- $mounts = append $mounts (dict "name" "receiver-token" "mountPath" "/etc/shipkeeper/receiver" "readOnly" true) }}
{{- $_ := set $container "ports" (append $container.ports (dict "name" "receiver" "containerPort" 9292)) }}
{{- end }}

{{- $variables := list }}
{{- range $container.env }}
{{- if not (hasKey $env .name) }}
{{- $variables = append $variables . }}
{{- end }}
{{- end }}
{{- range $name, $value := $env }}
{{- $variables = append $variables (dict "name" $name "value" (toString $value)) }}
{{- end }}
{{- $_ := set $container "env" $variables }}
{{- $_ = set $container "image" (include "shipkeeper.image" (list . $container.image)) }}
{{- $_ = mergeOverwrite $container (dict "resources" .Values.resources) }}
{{- with $mounts }}
{{- $_ = set $container "volumeMounts" (concat ($container.volumeMounts | default list) .) }}
{{- end }}
{{- with $volumes }}
{{- $_ = set $pod "volumes" (concat ($pod.volumes | default list) .) }}
{{- end }}

{{- range $field, $value := pick .Values "affinity" "imagePullSecrets" "nodeSelector" "priorityClassName" }}
{{- if $value }}
{{- $_ = mergeOverwrite $pod (dict $field $value) }}
{{- end }}
{{- end }}
{{- $_ = set $pod "tolerations" (concat $pod.tolerations (.Values.tolerations | default list)) }}
{{- $_ = merge $template.metadata.labels .Values.podLabels }}
{{- with .Values.podAnnotations }}
{{- $_ = mergeOverwrite $template.metadata (dict "annotations" .) }}
{{- end }}

{{- $_ = set $deployment.spec "replicas" (int .Values.replicas) }}
{{- if gt (int .Values.replicas) 1 }}
{{ include "shipkeeper.config" (list . "disruption-budget") }}
---
{{- end }}
{{ toYaml $deployment }}
