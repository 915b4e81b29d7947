# Put the four secrets in .env first; docs/deploy.md shows how. Any other setting goes there too.
name: gifty

x-gifty: &gifty
  build: .
  init: true
  restart: unless-stopped
  # A worker hands back its pages when asked to stop.
  stop_grace_period: 45s
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgresql://gifty:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres:5432/gifty
    REDIS_URL: redis://:${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}@redis:6379/0
    GIFTY_SECRET_KEY: ${GIFTY_SECRET_KEY:?Set GIFTY_SECRET_KEY in .env}
    GIFTY_FLOWER_LOGIN: ${GIFTY_FLOWER_LOGIN:?Set GIFTY_FLOWER_LOGIN in .env to user:password}
    GIFTY_FLOWER_URL: ${GIFTY_FLOWER_URL:-http://127.0.0.1:5555/}
    GIFTY_ALLOWED_HOSTS: web,${GIFTY_ALLOWED_HOSTS:-}
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-probe: &probe
  interval: 30s
  timeout: 20s
  start_period: 60s

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    stop_grace_period: 60s
    shm_size: 256mb
    command: [postgres, -c, max_connections=200, -c, jit=off]
    environment:
      POSTGRES_USER: gifty
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while it creates the database, the image runs a server that listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, gifty]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --requirepass, "${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep PONG]
      interval: 5s

  migrate:
    <<: *gifty
    command: [gifty, migrate]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *gifty
    command: [gifty, web, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      <<: *probe
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]

  worker:
    <<: *gifty
    command: [gifty, worker]
    shm_size: 512mb
    healthcheck:
      <<: *probe
      test: [CMD, gifty, alive, worker]

  beat:
    <<: *gifty
    command: [gifty, beat]
    healthcheck:
      <<: *probe
      test: [CMD, gifty, alive, beat]

  flower:
    <<: *gifty
    command: [gifty, flower, --host, 0.0.0.0, --port, "5555"]
    ports:
      - 127.0.0.1:5555:5555
    healthcheck:
      <<: *probe
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:5555/healthcheck')"]

volumes:
  postgres:
  redis:
