{{- $policy := .Values.networkPolicy -}}
{{- if $policy.enabled }}
{{- range $name, $service := include "cartwire.services" . | fromYaml }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "cartwire.metadata" (list $ $name) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "cartwire.componentSelector" (list $ $name) | nindent 6 }}
  policyTypes: [Ingress{{ if $policy.egress }}, Egress{{ end }}]
  ingress:
    - ports:
        - port: {{ .port }}
      {{- if or (not .public) $policy.clients }}
      from:
        - podSelector:
            matchLabels:
              {{- include "cartwire.componentSelector" (list $ "test") | nindent 14 }}
        {{- with concat $policy.monitoring (ternary $policy.clients list (not (not .public))) }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- end }}
  {{- with $policy.egress }}
  egress:
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- end }}
