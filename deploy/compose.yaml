# ARRAYD_TOKEN=... docker compose -f deploy/compose.yaml up
# VARIANT chooses the image. On a machine without a GPU, name the other service: ... up cpu
name: arrayd

x-server: &server
  environment:
    ARRAYD_TOKEN: ${ARRAYD_TOKEN:?set it to a secret, such as the output of openssl rand -hex 24}
    ARRAYD_DATA_DIR: /var/lib/arrayd/data
    ARRAYD_DRAIN_S: "20"
  ports:
    - 127.0.0.1:7470:7470
    - 127.0.0.1:7471:7471
  volumes:
    - state:/var/lib/arrayd
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s
  restart: unless-stopped

services:
  gpu:
    <<: *server
    image: arrayd:0.1.0-${VARIANT:-cuda12.9}
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        VARIANT: ${VARIANT:-cuda12.9}
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: all
              capabilities: [gpu]

  cpu:
    <<: *server
    profiles: [cpu]
    image: arrayd:0.1.0-cpu
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        VARIANT: cpu

volumes:
  state:
