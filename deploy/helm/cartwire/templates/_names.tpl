{{/* Short enough to take a service's name after it. */}}
{{- define "cartwire.fullname" -}}
{{- $name := ternary .Release.Name (printf "%s-cartwire" .Release.Name) (contains "cartwire" .Release.Name) -}}
{{- .Values.fullnameOverride | default $name | trunc 45 | trimSuffix "-" -}}
{{- end }}

{{- define "cartwire.selector" -}}
app.kubernetes.io/name: cartwire
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "cartwire.labels" -}}
{{ include "cartwire.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{/* The metadata of one component's resource. Takes (list $ component). */}}
{{- define "cartwire.metadata" -}}
{{- $root := first . -}}
name: {{ include "cartwire.fullname" $root }}-{{ last . }}
labels:
  {{- include "cartwire.labels" $root | nindent 2 }}
  app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* The labels that select one component's pods. Takes (list $ component). */}}
{{- define "cartwire.componentSelector" -}}
{{ include "cartwire.selector" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* Each service by name, as YAML: the defaults, its own values over them, and its topology. */}}
{{- define "cartwire.services" -}}
{{- $services := dict -}}
{{- range $name, $topology := (.Files.Get "files/topology.yaml" | fromYaml).services -}}
{{- $own := get $.Values.services $name | default dict | deepCopy -}}
{{- $_ := set $services $name (mergeOverwrite (deepCopy $.Values.defaults) $own $topology) -}}
{{- end -}}
{{- toYaml $services -}}
{{- end }}
