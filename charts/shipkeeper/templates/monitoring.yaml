{{- if .Values.monitoring }}
{{- if .Values.namespaced }}
{{- fail "monitoring needs a cluster-wide install, because authenticating a scraper needs a cluster-wide role" }}
{{- end }}
{{- range include "shipkeeper.config" (list . "monitoring") | splitList "\n---\n" }}
{{- $object := fromYaml . }}
{{- $_ := merge $object.metadata.labels ($.Values.monitoringLabels | default dict) }}
---
{{ toYaml $object }}
{{- end }}
{{- end }}
