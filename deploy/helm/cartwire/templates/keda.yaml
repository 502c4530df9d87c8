{{- $kafka := .Values.kafka -}}
{{- $secrets := list -}}
{{- with $kafka.tls.caSecret }}{{ if .name }}
{{- $secrets = append $secrets (dict "parameter" "ca" "name" .name "key" .key) -}}
{{- end }}{{ end }}
{{- with $kafka.tls.clientSecret }}{{ if .name }}
{{- $secrets = append $secrets (dict "parameter" "cert" "name" .name "key" .certKey) -}}
{{- $secrets = append $secrets (dict "parameter" "key" "name" .name "key" .keyKey) -}}
{{- end }}{{ end }}
{{- with $kafka.sasl }}{{ if .mechanism }}
{{- $secrets = append $secrets (dict "parameter" "password" "name" .passwordSecret.name "key" .passwordSecret.key) -}}
{{- end }}{{ end }}
{{- $mechanisms := dict "plain" "plaintext" "scram-sha-256" "scram_sha256" "scram-sha-512" "scram_sha512" -}}
{{- $used := false -}}

{{- range $name, $service := include "cartwire.services" . | fromYaml }}
{{- if eq .autoscaling.mode "keda" }}
{{- $used = true }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- include "cartwire.metadata" (list $ $name) | nindent 2 }}
spec:
  scaleTargetRef:
    name: {{ include "cartwire.fullname" $ }}-{{ $name }}
  minReplicaCount: {{ .autoscaling.minReplicas }}
  maxReplicaCount: {{ .autoscaling.maxReplicas }}
  triggers:
    - type: cpu
      metricType: Utilization
      metadata:
        value: {{ .autoscaling.cpuPercent | quote }}
    {{- range $group, $topics := .scaleOn }}
    {{- range $topics }}
    - type: kafka
      metadata:
        bootstrapServers: {{ join "," $kafka.brokers | quote }}
        consumerGroup: {{ $kafka.topicPrefix }}.{{ $group }}
        topic: {{ $kafka.topicPrefix }}.{{ . }}
        lagThreshold: {{ $service.autoscaling.lag | int64 | quote }}
        offsetResetPolicy: earliest
        {{- if include "cartwire.kafkaUsesTls" $ }}
        tls: enable
        {{- end }}
        {{- with $kafka.sasl.mechanism }}
        sasl: {{ get $mechanisms . }}
        {{- end }}
      {{- if $secrets }}
      authenticationRef:
        name: {{ include "cartwire.fullname" $ }}-kafka
      {{- end }}
    {{- end }}
    {{- end }}
{{- end }}
{{- end }}

{{- if and $used $secrets }}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  {{- include "cartwire.metadata" (list . "kafka") | nindent 2 }}
spec:
  secretTargetRef:
    {{- toYaml $secrets | nindent 4 }}
  {{- if $kafka.sasl.mechanism }}
  env:
    - parameter: username
      name: CARTWIRE_KAFKA_USERNAME
  {{- end }}
{{- end }}
