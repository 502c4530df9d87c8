{{- if .Values.strimzi.user.enabled }}
{{- $kafka := .Values.kafka }}
{{- $scram := eq $kafka.sasl.mechanism "scram-sha-512" }}
{{- if and $kafka.sasl.mechanism (not (and $scram (eq $kafka.sasl.username $kafka.sasl.passwordSecret.name))) }}
{{- fail "strimzi.user.enabled needs the SASL mechanism scram-sha-512, and a username equal to kafka.sasl.passwordSecret.name" }}
{{- end }}
apiVersion: {{ .Values.strimzi.apiVersion }}
kind: KafkaUser
metadata:
  name: {{ ternary $kafka.sasl.username $kafka.tls.clientSecret.name $scram | required "strimzi.user.enabled needs kafka.tls.clientSecret.name or kafka.sasl" }}
  labels:
    {{- include "cartwire.labels" . | nindent 4 }}
    strimzi.io/cluster: {{ required "strimzi.user.enabled needs strimzi.cluster" .Values.strimzi.cluster }}
spec:
  authentication:
    type: {{ ternary "scram-sha-512" "tls" $scram }}
  authorization:
    type: simple
    acls:
      - resource: {type: topic, name: "{{ $kafka.topicPrefix }}.", patternType: prefix}
        operations: [Read, Write, Create, DescribeConfigs]
      - resource: {type: group, name: "{{ $kafka.topicPrefix }}.", patternType: prefix}
        operations: [Read]
{{- end }}
