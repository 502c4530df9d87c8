# One WooCommerce shop and four receivers, each in its own format, with no adapter in between:
#
#   cartwire apply examples/four-receivers.yaml
#
# Each ${NAME} comes from the environment.
stores:
  - id: shop
    name: The shop

sources:
  - uid: woocommerce
    platform: woocommerce
    store_id: shop
    api_url: ${SHOP_URL}
    secret: ${SHOP_WEBHOOK_SECRET}
    credentials:
      type: consumer_key
      consumer_key: ${SHOP_CONSUMER_KEY}
      consumer_secret: ${SHOP_CONSUMER_SECRET}

endpoints:
  - uid: erp
    description: The ERP, which takes XML
    url: ${ERP_URL}
    event_types: [order.placed]
    auth:
      type: bearer
      token: ${ERP_TOKEN}
    template:
      content_type: application/xml
      body: |
        {%- assign order = data.object -%}
        <?xml version="1.0" encoding="UTF-8"?>
        <order number="{{ order.number }}" total="{{ order.total }}" currency="{{ order.currency }}">
          <company>{{ order.billing_address.company }}</company>
          {%- for line in order.lines %}
          <line quantity="{{ line.quantity }}">{{ line.name }}</line>
          {%- endfor %}
        </order>

  - uid: chat
    description: The sales channel, for larger orders
    url: ${CHAT_URL}
    event_types: [order.placed]
    filter: double(data.object.total) >= 50.0
    template:
      content_type: application/json
      body: |
        {"text": "Order {{ data.object.number }}: {{ data.object.total }} {{ data.object.currency }}"}

  - uid: warehouse
    description: The warehouse, which reads a queue
    # Such as amqps://rabbit.example.com/shop?queue=orders
    url: ${WAREHOUSE_URL}
    event_types: [order.placed, order.cancelled]
    ordering: entity
    auth:
      type: basic
      username: ${WAREHOUSE_USER}
      password: ${WAREHOUSE_PASSWORD}

  - uid: accounting
    description: Accounting, which collects files
    # Such as sftp://files.example.com/incoming?host_key=SHA256:…
    url: ${ACCOUNTING_URL}
    event_types: [order.placed]
    auth:
      type: ssh_key
      username: ${ACCOUNTING_USER}
      private_key: ${ACCOUNTING_KEY}
    template:
      content_type: text/csv
      body: |
        number,customer,tax,total
        {{ data.object.number }},{{ data.object.customer.last_name }},{{ data.object.tax_total }},{{ data.object.total }}
