{{/* Returns a file of the config folder, with the release's namespace. Takes (list $ "name"). */}}
{{- define "shipkeeper.config" -}}
{{- $root := first . -}}
{{- $namespace := printf "namespace: %q" $root.Release.Namespace -}}
{{- $root.Files.Get (printf "config/%s.yaml" (last .)) | replace "namespace: shipkeeper-system" $namespace | trim -}}
{{- end -}}

{{/* The namespaces to act in, comma-separated. Empty means all. */}}
{{- define "shipkeeper.watched" -}}
{{- join "," .Values.watchNamespaces | default (ternary .Release.Namespace "" .Values.namespaced) -}}
{{- end -}}

{{/* Applies the image values to the release's image. Takes (list $ "reference"). */}}
{{- define "shipkeeper.image" -}}
{{- $image := (first .).Values.image -}}
{{- $version := regexFind "(@.*|:[^:/]*)$" (last .) -}}
{{- $image.repository | default (trimSuffix $version (last .)) -}}
{{- with $image.tag }}:{{ . }}{{ end -}}
{{- with $image.digest }}@{{ . }}{{ end -}}
{{- if not (or $image.tag $image.digest) }}{{ $version }}{{ end -}}
{{- end -}}
