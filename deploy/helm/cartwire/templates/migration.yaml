{{- /* A pre-install hook would run before this release's KafkaUser and KafkaTopics exist, so then the first run is a plain Job. */}}
{{- $plain := and .Release.IsInstall (or .Values.strimzi.user.enabled .Values.strimzi.topics.enabled) -}}
{{- $pod := include "cartwire.migrationPod" . -}}
apiVersion: batch/v1
kind: Job
metadata:
  {{- if $plain }}
  {{- /* A Job cannot be changed, and tools that only render the chart take every release for the first. */}}
  {{- include "cartwire.metadata" (list . (printf "migrate-%s" (sha256sum $pod | trunc 8))) | nindent 2 }}
  {{- else }}
  {{- include "cartwire.metadata" (list . "migrate") | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation
  {{- end }}
spec:
  backoffLimit: 6
  template:
    {{- $pod | nindent 4 }}

{{- define "cartwire.migrationPod" -}}
metadata:
  labels:
    {{- include "cartwire.componentSelector" (list . "migrate") | nindent 4 }}
spec:
  {{- include "cartwire.pod" (list . .Values.defaults) | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: migrate
      {{- include "cartwire.container" (list . .Values.defaults) | nindent 6 }}
      command: [node, bin/cartwire.js, migrate]
      {{- with .Values.envFrom }}
      envFrom:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      env:
        {{- include "cartwire.env" (list . dict) | trim | nindent 8 }}
      volumeMounts:
        {{- include "cartwire.mounts" . | nindent 8 }}
  volumes:
    {{- include "cartwire.volumes" . | nindent 4 }}
{{- end }}
