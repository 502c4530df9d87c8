{{- with .Values.monitoring.serviceMonitor }}{{ if .enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "cartwire.metadata" (list $ "metrics") | nindent 2 }}
    {{- with .labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  # The alert rules and the dashboard look for job="cartwire", and tell services apart by `service`.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "cartwire.selector" $ | nindent 6 }}
  endpoints:
    - port: http
      path: /metrics
      interval: {{ .interval }}
{{- end }}{{ end }}
