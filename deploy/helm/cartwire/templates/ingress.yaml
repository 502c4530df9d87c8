{{- define "cartwire.route" -}}
- path: {{ index . 1 }}
  pathType: {{ index . 2 }}
  backend:
    service:
      name: {{ include "cartwire.fullname" (first .) }}-{{ last . }}
      port:
        name: http
{{- end }}

{{- with .Values.ingress }}{{ if .enabled }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "cartwire.metadata" (list $ "ingress") | nindent 2 }}
  {{- with .annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .className }}
  ingressClassName: {{ . }}
  {{- end }}
  {{- if .tlsSecretName }}
  tls:
    - secretName: {{ .tlsSecretName | quote }}
      hosts: {{ list .host .ingestHost | compact | toJson }}
  {{- end }}
  rules:
    - host: {{ .host | quote }}
      http:
        paths:
          {{- include "cartwire.route" (list $ "/metrics" "Exact" "closed") | nindent 10 }}
          {{- include "cartwire.route" (list $ "/" "Prefix" "api") | nindent 10 }}
    {{- with .ingestHost }}
    - host: {{ . | quote }}
      http:
        paths:
    {{- end }}
          {{- include "cartwire.route" (list $ "/ingest" "Prefix" "ingest") | nindent 10 }}
---
# It has no pods: an Ingress has no other portable way to keep one path private.
apiVersion: v1
kind: Service
metadata:
  {{- include "cartwire.metadata" (list $ "closed") | nindent 2 }}
spec:
  ports:
    - name: http
      port: 80
{{- end }}{{ end }}
