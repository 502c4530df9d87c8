<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
        xsi:noNamespaceSchemaLocation="urn:magento:framework:Event/etc/events.xsd">
    <event name="sales_order_save_commit_after">
        <observer name="cartwire_outbox" instance="Cartwire\Outbox\Observer\RecordChange"/>
    </event>
    <event name="sales_order_shipment_save_commit_after">
        <observer name="cartwire_outbox" instance="Cartwire\Outbox\Observer\RecordChange"/>
    </event>
    <event name="sales_order_shipment_track_save_commit_after">
        <observer name="cartwire_outbox" instance="Cartwire\Outbox\Observer\RecordChange"/>
    </event>
    <event name="sales_order_creditmemo_save_commit_after">
        <observer name="cartwire_outbox" instance="Cartwire\Outbox\Observer\RecordChange"/>
    </event>
    <event name="catalog_product_save_commit_after">
        <observer name="cartwire_outbox" instance="Cartwire\Outbox\Observer\RecordChange"/>
    </event>
    <event name="catalog_product_delete_commit_after">
        <observer name="cartwire_outbox" instance="Cartwire\Outbox\Observer\RecordChange"/>
    </event>
    <event name="cataloginventory_stock_item_save_commit_after">
        <observer name="cartwire_outbox" instance="Cartwire\Outbox\Observer\RecordChange"/>
    </event>
    <event name="customer_save_commit_after">
        <observer name="cartwire_outbox" instance="Cartwire\Outbox\Observer\RecordChange"/>
    </event>
    <event name="customer_delete_commit_after">
        <observer name="cartwire_outbox" instance="Cartwire\Outbox\Observer\RecordChange"/>
    </event>
    <event name="customer_address_save_commit_after">
        <observer name="cartwire_outbox" instance="Cartwire\Outbox\Observer\RecordChange"/>
    </event>
</config>
