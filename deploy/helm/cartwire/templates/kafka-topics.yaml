{{- if .Values.strimzi.topics.enabled }}
{{- $kafka := .Values.kafka }}
{{- $replicas := $kafka.replication | default 3 }}
{{- range (.Files.Get "files/topology.yaml" | fromYaml).topics }}
---
apiVersion: {{ $.Values.strimzi.apiVersion }}
kind: KafkaTopic
metadata:
  {{- include "cartwire.metadata" (list $ .) | nindent 2 }}
    strimzi.io/cluster: {{ required "strimzi.topics.enabled needs strimzi.cluster" $.Values.strimzi.cluster }}
  annotations:
    # Deleting this resource deletes the topic and its records.
    helm.sh/resource-policy: keep
spec:
  topicName: {{ $kafka.topicPrefix }}.{{ . }}
  partitions: {{ $kafka.partitions }}
  replicas: {{ $replicas }}
  config:
    retention.ms: {{ mul $kafka.retentionDays 86400000 | quote }}
    retention.bytes: "-1"
    segment.ms: "86400000"
    cleanup.policy: delete
    message.timestamp.type: CreateTime
    max.message.bytes: "4194304"
    min.insync.replicas: {{ ternary "2" "1" (gt (int $replicas) 2) | quote }}
{{- end }}
{{- end }}
