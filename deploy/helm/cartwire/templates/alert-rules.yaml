{{- with .Values.monitoring.alertRules }}{{ if .enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "cartwire.metadata" (list $ "alerts") | nindent 2 }}
    {{- with .labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  {{- $scope := printf "job=\"cartwire\", namespace=%q" $.Release.Namespace }}
  {{- $.Files.Get "files/alerts.yaml" | replace "job=\"cartwire\"" $scope | nindent 2 }}
{{- end }}{{ end }}
