asyncapi: 3.0.0
info:
  title: Cartwire's public topics
  version: '1'
  description: |
    Operations are Cartwire's: it receives from the inbox and sends to the other topics.
    Values are JSON in UTF-8. Cartwire writes lz4 batches, and reads gzip, snappy, lz4 and zstd.
    Records come at least once, so drop repeats by id. Fields may be added: ignore those you do not know.
defaultContentType: application/json
servers:
  local:
    host: 127.0.0.1:9092
    protocol: kafka
    description: The broker that `cartwire up` starts

channels:
  inbox:
    address: '{prefix}.inbox'
    description: For writers that are trusted with every store. It also takes CloudEvents and Debezium's outbox records. What cannot be accepted goes to `rejected`.
    parameters: { prefix: { $ref: '#/components/parameters/prefix' } }
    messages: { publication: { $ref: '#/components/messages/publication' } }
  orderEvents:
    address: '{prefix}.events.order'
    description: Events whose type begins with `order.`
    parameters: { prefix: { $ref: '#/components/parameters/prefix' } }
    messages: { event: { $ref: '#/components/messages/event' } }
  productEvents:
    address: '{prefix}.events.product'
    description: Events whose type begins with `product.`
    parameters: { prefix: { $ref: '#/components/parameters/prefix' } }
    messages: { event: { $ref: '#/components/messages/event' } }
  customerEvents:
    address: '{prefix}.events.customer'
    description: Events whose type begins with `customer.`
    parameters: { prefix: { $ref: '#/components/parameters/prefix' } }
    messages: { event: { $ref: '#/components/messages/event' } }
  otherEvents:
    address: '{prefix}.events.other'
    description: All other events, Cartwire's own notices among them
    parameters: { prefix: { $ref: '#/components/parameters/prefix' } }
    messages: { event: { $ref: '#/components/messages/event' } }
  rejected:
    address: '{prefix}.rejected'
    description: Input that was not accepted, with the reason
    parameters: { prefix: { $ref: '#/components/parameters/prefix' } }
    messages: { rejection: { $ref: '#/components/messages/rejection' } }
  dlq:
    address: '{prefix}.dlq'
    description: Deliveries that failed for good. A later replay does not remove the record.
    parameters: { prefix: { $ref: '#/components/parameters/prefix' } }
    messages: { deadLetter: { $ref: '#/components/messages/deadLetter' } }

operations:
  receivePublications:
    action: receive
    channel: { $ref: '#/channels/inbox' }
  sendOrderEvents:
    action: send
    channel: { $ref: '#/channels/orderEvents' }
  sendProductEvents:
    action: send
    channel: { $ref: '#/channels/productEvents' }
  sendCustomerEvents:
    action: send
    channel: { $ref: '#/channels/customerEvents' }
  sendOtherEvents:
    action: send
    channel: { $ref: '#/channels/otherEvents' }
  sendRejections:
    action: send
    channel: { $ref: '#/channels/rejected' }
  sendDeadLetters:
    action: send
    channel: { $ref: '#/channels/dlq' }

components:
  parameters:
    prefix:
      description: '`CARTWIRE_TOPIC_PREFIX`'
      default: cartwire

  messages:
    publication:
      summary: One event or an array of them, as for `POST /ingest/events`
      headers:
        type: object
        properties:
          traceparent: { $ref: '#/components/schemas/traceparent' }
      payload:
        oneOf:
          - $ref: '#/components/schemas/publication'
          - { type: array, maxItems: 1000, items: { $ref: '#/components/schemas/publication' } }
    event:
      summary: An accepted event. The record's timestamp is the time of acceptance.
      headers:
        type: object
        required: [traceparent]
        properties:
          traceparent: { $ref: '#/components/schemas/traceparent' }
          cartwire-source: { type: string, description: 'The id of the source, if a shop platform sent it' }
          cartwire-screened: { type: string, description: 'A checksum of the erasures that ingest knew of, if any' }
          cartwire-erased: { enum: [blanked, emptied, suppressed], description: 'Set if erased data was taken out' }
          cartwire-fingerprint:
            { type: string, description: 'With `cartwire-erased`, the CRC-32 of `data` as published' }
          cartwire-clock-behind:
            type: string
            description: "Milliseconds to add to the record's timestamp for Postgres's time, if the clocks may differ"
      payload: { $ref: '#/components/schemas/envelope' }
      bindings:
        kafka:
          key:
            type: string
            description: "`<store>/<first part of the type>/<entity id>`, so an entity's events stay in order"
    rejection:
      payload: { $ref: '#/components/schemas/rejection' }
      bindings:
        kafka:
          key: { type: string, description: The rejection's id }
    deadLetter:
      headers:
        type: object
        required: [traceparent]
        properties:
          traceparent: { $ref: '#/components/schemas/traceparent' }
      payload: { $ref: '#/components/schemas/deadLetter' }
      bindings:
        kafka:
          key: { type: string, description: The endpoint's id }

  schemas:
    traceparent:
      type: string
      description: W3C Trace Context
      pattern: ^00-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}$
    publication:
      type: object
      required: [type, data]
      properties:
        type: { type: string, maxLength: 200, examples: [order.placed] }
        data: { type: object }
        store_id: { type: string, default: default }
        idempotency_key: { type: string, description: "Also read from `id`. By default the record's position." }
        entity_id: { type: string, description: 'By default `data.object.id`, else the event itself' }
        created_at: { type: string, format: date-time }
        schema_version: { type: integer, minimum: 1, description: 'If given, `data` must fit that version of the type' }
    envelope:
      type: object
      required: [id, type, schema_version, store_id, created_at, data]
      properties:
        id: { type: string, pattern: '^evt_[0-9a-f]{24}$' }
        type: { type: string, examples: [order.placed] }
        schema_version: { type: integer, minimum: 1 }
        store_id: { type: string }
        account_id: { type: string, description: Only if the store has one }
        created_at: { type: string, format: date-time, description: "When it happened, by the shop's clock" }
        data: { type: object, description: Byte for byte as published. `GET /v1/event-types` has its schemas. }
    rejection:
      type: object
      required: [id, rejected_at, code, reason, origin, source_id, store_id, headers, value_base64, truncated]
      properties:
        id: { type: string }
        rejected_at: { type: string, format: date-time }
        code: { type: string, examples: [invalid_json, unknown_store, conflict] }
        reason: { type: string }
        origin:
          type: [object, 'null']
          description: Where it was read; null for an HTTP request
          required: [topic, partition, offset]
          properties:
            topic: { type: string }
            partition: { type: integer }
            offset: { type: integer }
        source_id: { type: [string, 'null'] }
        store_id: { type: [string, 'null'] }
        headers: { type: object, additionalProperties: { type: string } }
        value_base64: { type: string, description: The input }
        truncated: { type: boolean, description: Whether `value_base64` holds only the start }
    deadLetter:
      type: object
      required: [delivery_id, endpoint_id, failed_at, reason, attempts, last_status_code, last_error, event]
      properties:
        delivery_id: { type: string }
        endpoint_id: { type: string }
        failed_at: { type: string, format: date-time }
        reason: { type: string, examples: [exhausted, refused, expired] }
        attempts: { type: integer }
        last_status_code: { type: [integer, 'null'] }
        last_error: { type: [string, 'null'] }
        event: { $ref: '#/components/schemas/envelope' }
