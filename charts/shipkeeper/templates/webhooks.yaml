{{- if or (not .Values.namespaced) .Values.podWebhook }}
{{- $configuration := include "shipkeeper.config" (list . "pod-webhook") | fromYaml }}
{{- $pods := first $configuration.webhooks }}

{{- with include "shipkeeper.watched" . }}
{{- $watched := dict "key" "kubernetes.io/metadata.name" "operator" "In" "values" (splitList "," .) }}
{{- $_ := set $pods "namespaceSelector" (dict "matchExpressions" (list $watched)) }}
{{- end }}

{{- if .Values.namespaced }}
{{- /*
Helm generates this certificate. To manage its own, the operator would need to patch the webhook configuration,
and whoever controls its namespace could then widen the webhook to every pod in the cluster.
*/}}
{{- $data := (lookup "v1" "Secret" .Release.Namespace "shipkeeper-webhook-tls").data }}
{{- if not $data }}
{{- $host := printf "%s.%s.svc" $pods.clientConfig.service.name .Release.Namespace }}
{{- $authority := genCA "shipkeeper" 3650 }}
{{- $certificate := genSignedCert "shipkeeper" nil (list $host) 3650 $authority }}
{{- $data = dict "ca.crt" (b64enc $authority.Cert) "tls.crt" (b64enc $certificate.Cert) "tls.key" (b64enc $certificate.Key) }}
{{- end }}
{{- $_ := set $pods.clientConfig "caBundle" (get $data "ca.crt") }}
{{- $_ = set $configuration.metadata "name" (printf "%s-%s" $configuration.metadata.name .Release.Namespace) }}
apiVersion: v1
kind: Secret
metadata:
  name: shipkeeper-webhook-tls
  namespace: {{ quote .Release.Namespace }}
  labels:
    app.kubernetes.io/name: shipkeeper
type: kubernetes.io/tls
data:
  {{- toYaml $data | nindent 2 }}
---
{{- end }}
{{ toYaml $configuration }}
---
{{ include "shipkeeper.config" (list . "webhook-service") }}
{{- end }}
{{- /* Under --reuse-values, a value that the installed chart did not have is unset. */}}
{{- if and (not .Values.namespaced) (ne (toString .Values.nodeWebhook) "false") }}
---
{{ include "shipkeeper.config" (list . "node-webhook") }}
{{- end }}
