{{- if .Values.receiverSecret }}
{{ include "shipkeeper.config" (list . "receiver") }}
{{- end }}
