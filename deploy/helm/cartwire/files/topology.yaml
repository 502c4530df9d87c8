# What the templates need to know of the product.
topics:
  - inbox
  - observations
  - events.order
  - events.product
  - events.customer
  - events.other
  - rejected
  - deliveries
  - retry.5s
  - retry.1m
  - retry.5m
  - retry.30m
  - retry.2h
  - retry.12h
  - retry.dlq
  - held
  - dlq
  - attempts

# `scaleOn` gives the topics of each consumer group whose lag more replicas would cure.
# Retry tiers are left out: their records wait on a clock.
services:
  ingest:
    port: 8081
    portVariable: CARTWIRE_INGEST_PORT
    public: true
    scaleOn:
      ingest: [inbox]
      ingest.stories: [observations]
  fanout:
    port: 9464
    portVariable: CARTWIRE_OPS_PORT
    scaleOn:
      fanout: [events.order, events.product, events.customer, events.other]
  delivery:
    port: 9464
    portVariable: CARTWIRE_OPS_PORT
    scaleOn:
      delivery: [deliveries]
  audit:
    port: 9464
    portVariable: CARTWIRE_OPS_PORT
    scaleOn:
      audit: [attempts]
  api:
    port: 8080
    portVariable: CARTWIRE_API_PORT
    public: true
    scaleOn: {}
