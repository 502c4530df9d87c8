{{- range $name, $service := include "cartwire.services" . | fromYaml }}
{{- if .disruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "cartwire.metadata" (list $ $name) | nindent 2 }}
spec:
  maxUnavailable: {{ .disruptionBudget.maxUnavailable }}
  # While Kafka is away no pod is ready, and that must not block a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "cartwire.componentSelector" (list $ $name) | nindent 6 }}
{{- end }}
{{- end }}
