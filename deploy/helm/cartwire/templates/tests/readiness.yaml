apiVersion: v1
kind: Pod
metadata:
  {{- include "cartwire.metadata" (list . "test") | nindent 2 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  {{- include "cartwire.pod" (list . .Values.defaults) | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: readiness
      {{- include "cartwire.container" (list . .Values.defaults) | nindent 6 }}
      command:
        - node
        - --input-type=module
        - --eval
        - |
          for (const url of process.argv.slice(1)) {
            const answer = await fetch(url, { signal: AbortSignal.timeout(10000) });
            console.log(url, answer.status, await answer.text());
            if (!answer.ok) process.exitCode = 1;
          }
      args:
        {{- range $name, $service := include "cartwire.services" . | fromYaml }}
        - http://{{ include "cartwire.fullname" $ }}-{{ $name }}:{{ .port }}/readyz
        {{- end }}
