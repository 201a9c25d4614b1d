# Needs POSTGRES_PASSWORD and ARENA_ADMIN_KEY, from the environment or a .env file.
# docker compose up --build --scale worker=4
name: expert-arena

x-arena: &arena
  build: .
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    postgres:
      condition: service_healthy

# A container sees only the variables that are named here. An empty one has its default.
x-settings: &settings
  ARENA_LOG_LEVEL: ${ARENA_LOG_LEVEL:-}
  ARENA_MEMORY: ${ARENA_MEMORY:-}
  ARENA_DATABASE_URL: ${ARENA_DATABASE_URL:-postgresql://arena@postgres/arena}
  # Apart from the URL, so that it may hold any character.
  PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}

services:
  postgres:
    image: postgres:17
    user: postgres
    restart: unless-stopped
    command: ["postgres", "-c", "max_connections=300"]
    environment:
      POSTGRES_USER: arena
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "arena"]
      interval: 5s
      retries: 12

  api:
    <<: *arena
    environment:
      <<: *settings
      ARENA_ADMIN_KEY: ${ARENA_ADMIN_KEY:?set ARENA_ADMIN_KEY}
      ARENA_PRIVATE: ${ARENA_PRIVATE:-}
      ARENA_QUOTA: ${ARENA_QUOTA:-}
      ARENA_CORS_ORIGINS: ${ARENA_CORS_ORIGINS:-}
      ARENA_WORKERS: "0"
      # On loopback, only a proxy on this host can connect, so it is believed about its clients.
      ARENA_PUBLISHED_AT: ${ARENA_PUBLISH:-127.0.0.1:${ARENA_PORT:-8000}}
      FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-}
    ports:
      - ${ARENA_PUBLISH:-127.0.0.1:${ARENA_PORT:-8000}}:8000

  worker:
    <<: *arena
    command: ["worker", "--heartbeat-file", "/tmp/heartbeat"]
    environment:
      <<: *settings
      ARENA_WORKERS: ${ARENA_WORKERS:-}
    healthcheck:
      test: ["CMD-SHELL", "find /tmp/heartbeat -mmin -1 | grep -q ."]
      interval: 10s
      start_period: 120s

volumes:
  database:
