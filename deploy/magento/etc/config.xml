<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
        xsi:noNamespaceSchemaLocation="urn:magento:module:Magento_Store:etc/config.xsd">
    <default>
        <cartwire>
            <general>
                <enabled>0</enabled>
                <store_enabled>1</store_enabled>
                <transport>http</transport>
            </general>
            <kafka>
                <security_protocol>plaintext</security_protocol>
                <sasl_mechanism>SCRAM-SHA-512</sasl_mechanism>
            </kafka>
        </cartwire>
    </default>
</config>
