# Put COMPARATOR_SECRET_KEY and POSTGRES_PASSWORD in a file named .env, then: docker compose up
x-comparator: &comparator
  build: .
  restart: unless-stopped
  environment:
    COMPARATOR_SECRET_KEY: ${COMPARATOR_SECRET_KEY:?set it to a long random text}
    COMPARATOR_URL: ${COMPARATOR_URL:-http://127.0.0.1:8000}
    DATABASE_URL: postgres://postgres:${POSTGRES_PASSWORD:?set it to letters and digits}@database/postgres
    CELERY_BROKER_URL: redis://broker/0
  env_file: .env
  depends_on:
    database:
      condition: service_healthy
    broker:
      condition: service_started

services:
  web:
    <<: *comparator
    command: web --host 0.0.0.0
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *comparator
    command: worker
    deploy:
      replicas: 2

  scheduler:
    <<: *comparator
    command: scheduler

  database:
    image: postgres:17
    restart: unless-stopped
    command: postgres -c max_connections=200 -c max_parallel_workers_per_gather=0 -c jit=off
    shm_size: 1gb  # parallel vacuums and index builds fail in the default 64 MB
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username postgres
      interval: 5s

  broker:
    image: redis:7
    restart: unless-stopped
    command: redis-server --save "" --maxmemory-policy noeviction

volumes:
  database:
