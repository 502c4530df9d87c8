{{/* A variable from a Secret. Takes (list variable secret key). */}}
{{- define "cartwire.secretVariable" -}}
- name: {{ index . 0 }}
  valueFrom:
    secretKeyRef:
      name: {{ index . 1 | quote }}
      key: {{ index . 2 | quote }}
{{- end }}

{{- define "cartwire.kafkaUsesTls" -}}
{{- with .Values.kafka.tls }}{{ if or .enabled .caSecret.name .clientSecret.name }}true{{ end }}{{ end -}}
{{- end }}

{{/* The variables that are no secret, as YAML. */}}
{{- define "cartwire.settings" -}}
{{- with .Values.kafka }}
CARTWIRE_KAFKA_BROKERS: {{ join "," .brokers | quote }}
CARTWIRE_TOPIC_PREFIX: {{ .topicPrefix | quote }}
CARTWIRE_KAFKA_PARTITIONS: {{ .partitions | quote }}
{{- with .replication }}
CARTWIRE_KAFKA_REPLICATION: {{ . | quote }}
{{- end }}
CARTWIRE_KAFKA_RETENTION_DAYS: {{ .retentionDays | quote }}
{{- if include "cartwire.kafkaUsesTls" $ }}
CARTWIRE_KAFKA_TLS: "true"
{{- end }}
{{- if .tls.caSecret.name }}
CARTWIRE_KAFKA_CA_FILE: /etc/cartwire/kafka-ca.crt
{{- end }}
{{- if .tls.clientSecret.name }}
CARTWIRE_KAFKA_CERT_FILE: /etc/cartwire/kafka.crt
CARTWIRE_KAFKA_KEY_FILE: /etc/cartwire/kafka.key
{{- end }}
{{- if .sasl.mechanism }}
CARTWIRE_KAFKA_SASL_MECHANISM: {{ .sasl.mechanism }}
CARTWIRE_KAFKA_USERNAME: {{ required "kafka.sasl.mechanism needs kafka.sasl.username" .sasl.username | quote }}
{{- end }}
{{- end }}
{{- with .Values.ingress }}{{ if .enabled }}
CARTWIRE_PUBLIC_URL: {{ .scheme }}://{{ required "ingress.enabled needs ingress.host" .host }}
CARTWIRE_INGEST_URL: {{ .scheme }}://{{ .ingestHost | default .host }}
CARTWIRE_TRUSTED_PROXIES: private
{{- end }}{{ end }}
{{- end }}

{{/* What it takes to reach Kafka and Postgres, with the user's variables. Takes (list $ further-variables). */}}
{{- define "cartwire.env" -}}
{{- $root := first . -}}
{{- $settings := include "cartwire.settings" $root | fromYaml -}}
{{- range $name, $value := mergeOverwrite $settings (deepCopy $root.Values.env) (last .) }}
- name: {{ $name }}
  {{- /* YAML's numbers are floats, which would print as 1e+06. */}}
  value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }}
{{- end }}
{{- with $root.Values.kafka.sasl }}{{ if .mechanism }}
{{- $secret := required "kafka.sasl.mechanism needs kafka.sasl.passwordSecret.name" .passwordSecret.name }}
{{ include "cartwire.secretVariable" (list "CARTWIRE_KAFKA_PASSWORD" $secret .passwordSecret.key) }}
{{- end }}{{ end }}
{{- with $root.Values.database }}
{{- if .caSecret.name }}
{{ include "cartwire.secretVariable" (list "DATABASE_URL" .urlSecret.name .urlSecret.key) }}
- name: CARTWIRE_DATABASE_URL
  value: $(DATABASE_URL)?sslmode=verify-full&sslrootcert=/etc/cartwire/database-ca.crt
{{- else }}
{{ include "cartwire.secretVariable" (list "CARTWIRE_DATABASE_URL" .urlSecret.name .urlSecret.key) }}
{{- end }}
{{- end }}
{{- end }}
