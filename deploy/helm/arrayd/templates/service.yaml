# It has no address of its own to balance over: an array lives in one server.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "arrayd.name" . }}
  labels: {{- include "arrayd.labels" . | nindent 4 }}
spec:
  clusterIP: None
  # A server keeps its name while it starts or drains, and says itself that it is not ready.
  publishNotReadyAddresses: true
  selector: {{- include "arrayd.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 7470, targetPort: http}
    - {name: grpc, port: 7471, targetPort: grpc}
