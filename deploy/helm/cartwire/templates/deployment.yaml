{{- range $name, $service := include "cartwire.services" . | fromYaml }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "cartwire.metadata" (list $ $name) | nindent 2 }}
spec:
  {{- if eq .autoscaling.mode "off" }}
  replicas: {{ .replicas }}
  {{- end }}
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  selector:
    matchLabels:
      {{- include "cartwire.componentSelector" (list $ $name) | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "cartwire.componentSelector" (list $ $name) | nindent 8 }}
        {{- with .podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- with .podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "cartwire.pod" (list $ $service) | nindent 6 }}
      # A service drains for up to 40 s.
      terminationGracePeriodSeconds: 60
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "cartwire.componentSelector" (list $ $name) | nindent 14 }}
      containers:
        - name: {{ $name }}
          {{- include "cartwire.container" (list $ $service) | nindent 10 }}
          command: [node, bin/cartwire.js, serve, {{ $name }}]
          {{- with $.Values.envFrom }}
          envFrom:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          env:
            {{- include "cartwire.env" (list $ (set (deepCopy .env) .portVariable .port)) | trim | nindent 12 }}
            {{- with $.Values.secret }}
            {{- if $service.public }}
            {{- include "cartwire.secretVariable" (list "CARTWIRE_ADMIN_TOKEN" .name .adminTokenKey) | nindent 12 }}
            {{- end }}
            {{- include "cartwire.secretVariable" (list "CARTWIRE_ENCRYPTION_KEY" .name .encryptionKeyKey) | nindent 12 }}
            {{- include "cartwire.secretVariable" (list "CARTWIRE_OLD_ENCRYPTION_KEYS" .name .oldEncryptionKeysKey) | nindent 12 }}
                  optional: true
            {{- end }}
          ports:
            - name: http
              containerPort: {{ .port }}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          {{- if .public }}
          lifecycle:
            # Requests go on arriving until every proxy has heard that the pod is leaving.
            preStop:
              exec:
                command: [sleep, "5"]
          {{- end }}
          volumeMounts:
            {{- include "cartwire.mounts" $ | nindent 12 }}
      volumes:
        {{- include "cartwire.volumes" $ | nindent 8 }}
{{- end }}
