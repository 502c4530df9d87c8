{{- with .Values.monitoring.dashboard }}{{ if .enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "cartwire.metadata" (list $ "dashboard") | nindent 2 }}
    {{- with .labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
data:
  cartwire.json: {{ $.Files.Get "files/dashboard.json" | quote }}
{{- end }}{{ end }}
