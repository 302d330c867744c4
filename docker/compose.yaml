name: truecast

x-truecast: &truecast
  build: {context: .., dockerfile: docker/Dockerfile}
  restart: unless-stopped
  init: true
  env_file: .env
  environment:
    DATABASE_URL: postgres://truecast:${POSTGRES_PASSWORD:?Set it in docker/.env}@postgres/truecast
    REDIS_URL: redis://redis/0
    TRUECAST_SECRET_KEY: ${TRUECAST_SECRET_KEY:?Set it in docker/.env}
    TRUECAST_URL: ${TRUECAST_URL:?Set it in docker/.env}
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

# Passes only if beat, Redis and both workers have worked lately.
x-heartbeat: &heartbeat
  test:
    - CMD
    - truecast
    - shell
    - -c
    - from tournament.machinery.heartbeat import has_heartbeat; assert has_heartbeat()
  interval: 60s
  start_period: 60s

services:
  web:
    <<: *truecast
    command: [truecast, serve, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["data:/data"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8000/readyz", timeout=5)
      interval: 15s
      start_period: 60s

  worker:
    <<: *truecast
    command: [truecast, worker, --queue, closes, --beat]
    healthcheck: *heartbeat

  slow-worker:
    <<: *truecast
    command: [truecast, worker, --queue, slow]
    healthcheck: *heartbeat

  postgres:
    image: postgres:17-alpine
    command: [postgres, -c, default_toast_compression=lz4]
    shm_size: 256mb  # parallel queries can outgrow Docker's 64 MB
    restart: unless-stopped
    environment:
      POSTGRES_USER: truecast
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in docker/.env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, truecast]
      interval: 5s

  # It holds only hints that work is due, so it needs no volume.
  redis:
    image: redis:7-alpine
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  postgres:
