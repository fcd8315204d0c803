apiVersion: v2
name: arrayd
description: Keeps arrays on GPUs and runs NumPy programs on them, over REST and gRPC
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"
