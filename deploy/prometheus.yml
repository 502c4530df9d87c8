# For docker-compose.yml. The alert rules and the dashboard look for job="cartwire", and tell services apart by `service`.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: cartwire
    static_configs:
      - targets: [ingest:8081, fanout:9464, delivery:9464, audit:9464, api:8080]
    relabel_configs:
      - source_labels: [__address__]
        regex: (.+):.*
        target_label: service
