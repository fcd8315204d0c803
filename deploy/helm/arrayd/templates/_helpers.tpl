{{/* A StatefulSet's name must leave room for a hash in a label of 63 characters. */}}
{{- define "arrayd.name" -}}
{{- ternary .Release.Name (printf "%s-arrayd" .Release.Name) (contains "arrayd" .Release.Name) | replace "." "-" | trunc 52 | trimSuffix "-" -}}
{{- end }}

{{- define "arrayd.domain" -}}
{{ include "arrayd.name" . }}.{{ .Release.Namespace }}.svc
{{- end }}

{{- define "arrayd.scheme" -}}
{{ if .Values.tls.secretName }}https{{ else }}http{{ end }}
{{- end }}

{{- define "arrayd.secret" -}}
{{ .Values.auth.existingSecret | default (include "arrayd.name" .) }}
{{- end }}

{{- define "arrayd.selector" -}}
app.kubernetes.io/name: arrayd
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "arrayd.labels" -}}
{{ include "arrayd.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "arrayd.confinement" -}}
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities:
    drop: [ALL]
{{- end }}
