{{- define "arrayd.worker" -}}
{{- $dask := .Values.dask -}}
name: dask
image: {{ required "dask.enabled needs dask.image, with Python and arrayd[dask]" $dask.image | quote }}
command: [dask, worker]
args:
  - {{ required "dask.enabled needs dask.scheduler, such as tcp://dask-scheduler:8786" $dask.scheduler | quote }}
  - --preload=arrayd.dask
  - --nworkers=1
  - --nthreads={{ $dask.threads }}
  - --memory-limit=0
  - --name=$(POD_NAME)
  {{- range $dask.extraArgs }}
  - {{ quote . }}
  {{- end }}
env:
  - name: POD_NAME
    valueFrom:
      fieldRef: {fieldPath: metadata.name}
  - name: ARRAYD_TOKEN
    valueFrom:
      secretKeyRef: {name: {{ include "arrayd.secret" . }}, key: token}
  {{- if .Values.tls.secretName }}
  - {name: ARRAYD_URL, value: "https://$(POD_NAME).{{ include "arrayd.domain" . }}:7470"}
  - {name: ARRAYD_CA_FILE, value: /etc/arrayd/ca/ca.crt}
  {{- else }}
  - {name: ARRAYD_URL, value: "http://127.0.0.1:7470"}
  {{- end }}
  - {name: HOME, value: /tmp}
  - {name: NVIDIA_VISIBLE_DEVICES, value: void}
resources: {{ toJson $dask.resources }}
{{ include "arrayd.confinement" . }}
volumeMounts:
  - {name: scratch, mountPath: /tmp}
  {{- if .Values.tls.secretName }}
  - {name: ca, mountPath: /etc/arrayd/ca, readOnly: true}
  {{- end }}
{{- end }}
