# For a Strimzi cluster `shop-kafka` with a TLS listener that asks for client certificates, a CloudNativePG cluster
# `cartwire-db`, KEDA and the Prometheus operator. Strimzi's and CloudNativePG's Secrets must be in the release's namespace.
image:
  repository: registry.example.com/cartwire

secret:
  name: cartwire

kafka:
  brokers: [shop-kafka-kafka-bootstrap:9093]
  tls:
    caSecret:
      name: shop-kafka-cluster-ca-cert
    clientSecret:
      name: cartwire-kafka

strimzi:
  cluster: shop-kafka
  topics:
    enabled: true
  user:
    enabled: true

database:
  urlSecret:
    name: cartwire-db-app
    key: uri
  caSecret:
    name: cartwire-db-ca

env:
  OTEL_EXPORTER_OTLP_ENDPOINT: http://otel-collector.monitoring:4318
  OTEL_TRACES_SAMPLER: parentbased_traceidratio
  OTEL_TRACES_SAMPLER_ARG: '0.1'

defaults:
  autoscaling:
    mode: keda

services:
  api:
    autoscaling:
      mode: cpu
      maxReplicas: 4
  delivery:
    autoscaling:
      maxReplicas: 12
  # One replica at a time writes the event log, so more of them add no speed.
  audit:
    autoscaling:
      mode: 'off'

ingress:
  enabled: true
  className: traefik
  host: webhooks.example.com
  tlsSecretName: cartwire-tls

networkPolicy:
  clients:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: traefik
  monitoring:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: monitoring

monitoring:
  serviceMonitor:
    enabled: true
  alertRules:
    enabled: true
  dashboard:
    enabled: true
