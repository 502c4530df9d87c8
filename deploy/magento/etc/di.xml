<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
        xsi:noNamespaceSchemaLocation="urn:magento:framework:ObjectManager/etc/config.xsd">
    <!-- Keeps secrets out of a dumped configuration, and a staging copy away from production's target. -->
    <type name="Magento\Config\Model\Config\TypePool">
        <arguments>
            <argument name="sensitive" xsi:type="array">
                <item name="cartwire/http/secret" xsi:type="string">1</item>
                <item name="cartwire/kafka/password" xsi:type="string">1</item>
            </argument>
            <argument name="environment" xsi:type="array">
                <item name="cartwire/general/enabled" xsi:type="string">1</item>
                <item name="cartwire/http/url" xsi:type="string">1</item>
                <item name="cartwire/kafka/brokers" xsi:type="string">1</item>
                <item name="cartwire/kafka/topic" xsi:type="string">1</item>
            </argument>
        </arguments>
    </type>
</config>
