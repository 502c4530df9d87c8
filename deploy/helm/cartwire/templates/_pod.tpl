{{/* What every pod has. Takes (list $ service-values). */}}
{{- define "cartwire.pod" -}}
{{- $root := first . -}}
automountServiceAccountToken: false
# A Service named cartwire-api would otherwise set CARTWIRE_API_PORT to its own address.
enableServiceLinks: false
securityContext:
  {{- toYaml $root.Values.podSecurityContext | nindent 2 }}
{{- with $root.Values.image.pullSecrets }}
imagePullSecrets:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- range $field, $value := pick (last .) "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
{{- if $value }}
{{ dict $field $value | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{/* What every container has. Takes (list $ service-values). */}}
{{- define "cartwire.container" -}}
{{- $root := first . -}}
image: {{ printf "%s:%s" $root.Values.image.repository ($root.Values.image.tag | default $root.Chart.AppVersion) | quote }}
imagePullPolicy: {{ $root.Values.image.pullPolicy }}
securityContext:
  {{- toYaml $root.Values.securityContext | nindent 2 }}
resources:
  {{- toYaml (last .).resources | nindent 2 }}
{{- end }}

{{- define "cartwire.mounts" -}}
- name: tmp
  mountPath: /tmp
{{- if include "cartwire.certificates" . }}
- name: certificates
  mountPath: /etc/cartwire
  readOnly: true
{{- end }}
{{- end }}

{{- define "cartwire.volumes" -}}
- name: tmp
  emptyDir:
    sizeLimit: 64Mi
{{- with include "cartwire.certificates" . }}
- name: certificates
  projected:
    defaultMode: 288 # 0440
    sources:
      {{- trim . | nindent 6 }}
{{- end }}
{{- end }}

{{- define "cartwire.certificates" -}}
{{- with .Values.kafka.tls.caSecret }}{{ if .name }}
- secret:
    name: {{ .name | quote }}
    items: [{key: {{ .key | quote }}, path: kafka-ca.crt}]
{{- end }}{{ end }}
{{- with .Values.kafka.tls.clientSecret }}{{ if .name }}
- secret:
    name: {{ .name | quote }}
    items: [{key: {{ .certKey | quote }}, path: kafka.crt}, {key: {{ .keyKey | quote }}, path: kafka.key}]
{{- end }}{{ end }}
{{- with .Values.database.caSecret }}{{ if .name }}
- secret:
    name: {{ .name | quote }}
    items: [{key: {{ .key | quote }}, path: database-ca.crt}]
{{- end }}{{ end }}
{{- end }}
