apiVersion: v2
name: cartwire
description: Self-hosted webhook platform for online shops, on your Kafka and Postgres
type: application
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.27.0-0"
