fullnameOverride: ""

image:
  # Build the repository's Dockerfile and push it to your registry.
  repository: cartwire
  # By default the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# The chart makes no Secret. This one holds two long random texts.
secret:
  name: cartwire
  adminTokenKey: admin-token
  encryptionKeyKey: encryption-key
  # Optional in the Secret. While the key is being rotated, it holds the other keys, comma-separated.
  oldEncryptionKeysKey: old-encryption-keys

kafka:
  brokers:
    - kafka:9092
  topicPrefix: cartwire
  # For the topics that are made. The partitions are the most replicas that a consuming service can use.
  partitions: 12
  # By default 3, or as many as there are brokers. A KafkaTopic's default is always 3.
  replication: null
  retentionDays: 7
  tls:
    # Implied by either Secret.
    enabled: false
    caSecret:
      name: ""
      key: ca.crt
    clientSecret:
      name: ""
      certKey: user.crt
      keyKey: user.key
  sasl:
    # plain, scram-sha-256 or scram-sha-512
    mechanism: ""
    username: ""
    passwordSecret:
      name: ""
      key: password

database:
  # Holds a postgres:// URL.
  urlSecret:
    name: cartwire
    key: database-url
  # With a CA, "?sslmode=verify-full&sslrootcert=…" is appended, so the URL must have no query of its own.
  caSecret:
    name: ""
    key: ca.crt

# Further variables for every service, such as CARTWIRE_ALLOWED_NETWORKS or OTEL_EXPORTER_OTLP_ENDPOINT.
env: {}
# For those that are secret, such as CARTWIRE_SMTP_URL.
envFrom: []

# Holds for every service, unless the service says otherwise.
defaults:
  replicas: 2
  resources:
    requests:
      cpu: 250m
      memory: 256Mi
    limits:
      memory: 1Gi
  autoscaling:
    # off, cpu (a HorizontalPodAutoscaler) or keda (CPU and consumer lag)
    mode: "off"
    minReplicas: 2
    maxReplicas: 6
    cpuPercent: 80
    # Records of lag for each replica. One record of an internal topic may hold many deliveries.
    lag: 500
  disruptionBudget:
    enabled: true
    maxUnavailable: 1
  env: {}
  podAnnotations: {}
  podLabels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""

services:
  ingest: {}
  fanout: {}
  delivery:
    resources:
      requests:
        cpu: 500m
        memory: 512Mi
  audit: {}
  api: {}

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  seccompProfile:
    type: RuntimeDefault

securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]

ingress:
  enabled: false
  className: ""
  annotations:
    # Ingest takes requests of 10 MiB, and ingress-nginx would refuse those above 1 MiB.
    nginx.ingress.kubernetes.io/proxy-body-size: 10m
  host: ""
  # A host of its own for shops. By default they use /ingest on the host above.
  ingestHost: ""
  tlsSecretName: ""
  # Of the links that Cartwire gives out.
  scheme: https

networkPolicy:
  enabled: true
  # Peers that may reach the API and ingest. Empty means anyone.
  clients: []
  # Peers that may read metrics.
  monitoring:
    - namespaceSelector: {}
  # If any rules are given, they and DNS are all that the services may reach. Besides Kafka, Postgres and HTTPS, allow
  # the ports of endpoints' queues and folders: 5671 for RabbitMQ, 22 for SFTP, and every broker of a Kafka cluster.
  egress: []

monitoring:
  serviceMonitor:
    enabled: false
    interval: 30s
    labels: {}
  alertRules:
    enabled: false
    labels: {}
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard:
    enabled: false
    labels:
      grafana_dashboard: "1"

strimzi:
  # Use kafka.strimzi.io/v1beta2 for an operator that does not serve v1 yet.
  apiVersion: kafka.strimzi.io/v1
  # The Kafka resource. Its operators must watch the release's namespace.
  cluster: ""
  topics:
    enabled: false
  # Named after kafka.sasl.passwordSecret, or else kafka.tls.clientSecret: Strimzi makes that Secret.
  user:
    enabled: false
