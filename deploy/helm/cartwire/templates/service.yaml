{{- range $name, $service := include "cartwire.services" . | fromYaml }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "cartwire.metadata" (list $ $name) | nindent 2 }}
spec:
  selector:
    {{- include "cartwire.componentSelector" (list $ $name) | nindent 4 }}
  ports:
    - name: http
      port: {{ .port }}
      targetPort: http
{{- end }}
