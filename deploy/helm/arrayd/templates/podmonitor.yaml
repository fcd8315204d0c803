{{- if and .Values.metrics.enabled (.Capabilities.APIVersions.Has "monitoring.coreos.com/v1/PodMonitor") }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "arrayd.name" . }}
  labels: {{ merge (include "arrayd.labels" . | fromYaml) .Values.metrics.labels | toJson }}
spec:
  selector:
    matchLabels: {{- include "arrayd.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - port: http
      path: /metrics
      scheme: {{ include "arrayd.scheme" . }}
      interval: {{ .Values.metrics.interval }}
      authorization:
        credentials: {name: {{ include "arrayd.secret" . }}, key: metrics-token}
      {{- with .Values.tls.secretName }}
      tlsConfig:
        serverName: {{ include "arrayd.name" $ }}-0.{{ include "arrayd.domain" $ }}
        ca:
          secret: {name: {{ quote . }}, key: {{ quote $.Values.tls.caKey }}}
      {{- end }}
{{- end }}
