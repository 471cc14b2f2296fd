# Secrets and settings go in a file named .env: see docs/operations.md.
name: reeltag

x-reeltag: &reeltag
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 40s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging
    driver: local # rotates by itself
  env_file:
    - path: .env
      required: false
  environment:
    REELTAG_API_KEY: ${REELTAG_API_KEY:?put it in .env}
    REELTAG_ADMIN_KEY: ${REELTAG_ADMIN_KEY:?put it in .env}
    REELTAG_DATABASE_URL: postgresql://reeltag@postgres/reeltag
    PGPASSWORD: ${REELTAG_POSTGRES_PASSWORD:?put it in .env}
    REELTAG_REDIS_URL: redis://:${REELTAG_REDIS_PASSWORD:?put it in .env, in letters and digits}@redis/0
  volumes:
    - data:/data
    - models:/cache
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_started }

services:
  api:
    <<: *reeltag
    ports:
      - ${REELTAG_PUBLISH:-127.0.0.1:8000}:8000

  worker:
    <<: *reeltag
    command: [worker]
    healthcheck: { disable: true } # it has no port: watch the metric reeltag_workers

  migrate:
    <<: *reeltag
    command: [migrate]
    restart: "no"
    healthcheck: { disable: true }
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    image: postgres:15
    restart: unless-stopped
    logging: *logging
    shm_size: 256m
    environment:
      POSTGRES_USER: reeltag
      POSTGRES_PASSWORD: ${REELTAG_POSTGRES_PASSWORD:?put it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, reeltag]
      interval: 5s
      start_period: 1m

  redis:
    image: redis:7.0
    restart: unless-stopped
    logging: *logging
    command: [redis-server, --save, "", --requirepass, "${REELTAG_REDIS_PASSWORD:?put it in .env}"]

volumes:
  data:
  models:
  database:
