# A whole installation on one machine, published on loopback only. See docs/install.md.
name: cartwire

x-cartwire: &cartwire
  build: .
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  environment:
    CARTWIRE_KAFKA_BROKERS: kafka:19092
    CARTWIRE_KAFKA_PARTITIONS: 4
    CARTWIRE_DATABASE_URL: postgres://cartwire:${POSTGRES_PASSWORD:-cartwire}@postgres:5432/cartwire
    # The services have no default secret: without these two they stop, and say so.
    CARTWIRE_ADMIN_TOKEN: ${CARTWIRE_ADMIN_TOKEN:-}
    CARTWIRE_ENCRYPTION_KEY: ${CARTWIRE_ENCRYPTION_KEY:-}
    CARTWIRE_ALLOWED_NETWORKS: ${CARTWIRE_ALLOWED_NETWORKS:-}
    CARTWIRE_OPS_PORT: 9464
    # No default: a link to localhost would lead nowhere from another container or machine.
    CARTWIRE_PUBLIC_URL: ${CARTWIRE_PUBLIC_URL:-}
    CARTWIRE_INGEST_URL: ${CARTWIRE_INGEST_URL:-http://localhost:8081}
    CARTWIRE_TRUSTED_PROXIES: ${CARTWIRE_TRUSTED_PROXIES:-}
    CARTWIRE_SMTP_URL: smtp://mailpit:1025
    CARTWIRE_OPERATOR_EMAILS: operator@example.com
    CARTWIRE_TRACE_URL: http://localhost:16686/trace/{trace_id}
    OTEL_EXPORTER_OTLP_ENDPOINT: http://jaeger:4318

x-service: &service
  <<: *cartwire
  restart: unless-stopped
  # A service drains for up to 40 s.
  stop_grace_period: 45s
  extra_hosts: [host.docker.internal:host-gateway]
  depends_on:
    migrate:
      condition: service_completed_successfully

x-ready: &ready
  test:
    - CMD
    - node
    - --eval
    - &probe "fetch('http://127.0.0.1:' + process.argv[1] + '/readyz').then((answer) => process.exit(answer.ok ? 0 : 1))"
    - '9464'
  interval: 10s
  start_period: 30s

services:
  kafka:
    image: apache/kafka:4.1.0
    restart: unless-stopped
    ports: [127.0.0.1:9092:9092]
    volumes: [kafka:/var/lib/kafka/data]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LISTENERS: INSIDE://:19092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: 'false'
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, kafka:19092, --list]
      interval: 15s
      timeout: 15s
      start_period: 60s

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256m
    volumes: [postgres:/var/lib/postgresql/data]
    environment:
      POSTGRES_USER: cartwire
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-cartwire}
    healthcheck:
      # Over TCP: while the image sets a new database up, only its socket answers.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, cartwire]
      interval: 5s
      start_period: 30s

  migrate:
    <<: *cartwire
    command: [migrate]
    depends_on:
      kafka:
        condition: service_healthy
      postgres:
        condition: service_healthy

  ingest:
    <<: *service
    command: [serve, ingest]
    ports: [127.0.0.1:8081:8081]
    healthcheck:
      <<: *ready
      test: [CMD, node, --eval, *probe, '8081']

  fanout:
    <<: *service
    command: [serve, fanout]
    healthcheck: *ready

  delivery:
    <<: *service
    command: [serve, delivery]
    healthcheck: *ready

  audit:
    <<: *service
    command: [serve, audit]
    healthcheck: *ready

  api:
    <<: *service
    command: [serve, api]
    ports: [127.0.0.1:8080:8080]
    healthcheck:
      <<: *ready
      test: [CMD, node, --eval, *probe, '8080']

  jaeger:
    image: jaegertracing/jaeger:2.4.0
    restart: unless-stopped
    ports: [127.0.0.1:16686:16686]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: [127.0.0.1:9090:9090]
    volumes:
      - ./deploy/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./deploy/helm/cartwire/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus

  mailpit:
    image: axllent/mailpit:v1.27
    restart: unless-stopped
    ports: [127.0.0.1:8025:8025]

volumes:
  kafka:
  postgres:
  prometheus:
