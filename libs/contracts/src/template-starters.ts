import type { EndpointTemplate } from './template.js';

export interface TemplateStarter {
  id: string;
  name: string;
  template: EndpointTemplate;
}

const CHAT = `{%- assign order = data.object -%}
{%- capture message -%}
  {{ type }}: {{ order.number | default: order.id }}
  {%- if order.total %}, {{ order.total }} {{ order.currency }}{% endif -%}
  {%- if order.customer.last_name %}, {{ order.customer.first_name }} {{ order.customer.last_name }}{% endif -%}
{%- endcapture -%}
{%- # In Slack, a name such as <!channel> would call everybody. -%}
{"text": "{{ message | replace: '&', '&amp;' | replace: '<', '&lt;' | replace: '>', '&gt;' }}"}
`;

const XML = `{%- assign order = data.object -%}
<?xml version="1.0" encoding="UTF-8"?>
<order id="{{ order.id }}" event="{{ type }}" event-id="{{ id }}">
  <number>{{ order.number }}</number>
  <created>{{ order.created_at }}</created>
  <status>{{ order.status }}</status>
  <customer email="{{ order.customer.email }}">{{ order.customer.first_name }} {{ order.customer.last_name }}</customer>
  {%- assign address = order.shipping_address | default: order.billing_address %}
  <ship-to>
    <name>{{ address.first_name }} {{ address.last_name }}</name>
    <company>{{ address.company }}</company>
    <street>{{ address.line1 }}</street>
    <street2>{{ address.line2 }}</street2>
    <postal-code>{{ address.postal_code }}</postal-code>
    <city>{{ address.city }}</city>
    <country>{{ address.country }}</country>
  </ship-to>
  <lines>
    {%- for line in order.lines %}
    <line sku="{{ line.sku }}" quantity="{{ line.quantity }}" price="{{ line.unit_price }}">{{ line.name }}</line>
    {%- endfor %}
  </lines>
  <note>{{ order.note }}</note>
  <total currency="{{ order.currency }}" tax="{{ order.tax_total }}">{{ order.total }}</total>
</order>
`;

const CSV = `{%- assign order = data.object -%}
{{ id }},{{ type }},{{ order.number }},{{ order.created_at }},{{ order.customer.email }},
{{- order.customer.first_name }} {{ order.customer.last_name }},{{ order.total }},{{ order.currency }}
`;

/** Templates to begin with. */
export const TEMPLATE_STARTERS: readonly TemplateStarter[] = [
  { id: 'chat', name: 'A chat message', template: { content_type: 'application/json', body: CHAT } },
  { id: 'xml', name: 'An order in XML', template: { content_type: 'application/xml', body: XML } },
  { id: 'csv', name: 'A line of CSV', template: { content_type: 'text/csv', body: CSV } },
  {
    id: 'data',
    name: 'The bare data, as from Svix or Outpost',
    template: { content_type: 'application/json', body: '{{ data | json }}' },
  },
];
