<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
        xsi:noNamespaceSchemaLocation="urn:magento:framework:ObjectManager/etc/config.xsd">
    <type name="Magento\Sales\Api\OrderRepositoryInterface">
        <plugin name="cartwire_outbox" type="Cartwire\Outbox\Plugin\OrderOptions"/>
        <plugin name="cartwire_unreported_views" type="Cartwire\Outbox\Plugin\UnreportedViews"/>
    </type>
    <type name="Magento\Customer\Api\CustomerRepositoryInterface">
        <plugin name="cartwire_unreported_views" type="Cartwire\Outbox\Plugin\UnreportedViews"/>
    </type>
</config>
