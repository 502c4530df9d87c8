<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
        xsi:noNamespaceSchemaLocation="urn:magento:module:Magento_Config:etc/system_file.xsd">
    <system>
        <section id="cartwire" translate="label" sortOrder="900" showInDefault="1" showInWebsite="1" showInStore="1">
            <label>Cartwire</label>
            <tab>service</tab>
            <resource>Cartwire_Outbox::config</resource>
            <group id="general" translate="label" sortOrder="10" showInDefault="1" showInWebsite="1" showInStore="1">
                <label>General</label>
                <field id="enabled" type="select" translate="label" sortOrder="10" showInDefault="1">
                    <label>Enabled</label>
                    <source_model>Magento\Config\Model\Config\Source\Yesno</source_model>
                </field>
                <field id="store_enabled" type="select" translate="label" sortOrder="20" showInDefault="1" showInWebsite="1" showInStore="1">
                    <label>Report This Store View</label>
                    <source_model>Magento\Config\Model\Config\Source\Yesno</source_model>
                    <comment>Its orders and customers. Products and stock belong to no view.</comment>
                </field>
                <field id="transport" type="select" translate="label" sortOrder="30" showInDefault="1">
                    <label>Transport</label>
                    <source_model>Cartwire\Outbox\Model\Transports</source_model>
                </field>
            </group>
            <group id="http" translate="label" sortOrder="20" showInDefault="1">
                <label>HTTP</label>
                <field id="url" type="text" translate="label" sortOrder="10" showInDefault="1">
                    <label>Source URL</label>
                    <comment>Ends in /ingest/sources/src_…</comment>
                    <validate>validate-url</validate>
                </field>
                <field id="secret" type="obscure" translate="label" sortOrder="20" showInDefault="1">
                    <label>Source Secret</label>
                    <backend_model>Magento\Config\Model\Config\Backend\Encrypted</backend_model>
                </field>
            </group>
            <group id="kafka" translate="label" sortOrder="30" showInDefault="1">
                <label>Kafka</label>
                <field id="brokers" type="text" translate="label" sortOrder="10" showInDefault="1">
                    <label>Brokers</label>
                    <comment>host:port, separated by commas</comment>
                </field>
                <field id="topic" type="text" translate="label" sortOrder="20" showInDefault="1">
                    <label>Topic</label>
                    <comment>The source's inbox_topic</comment>
                </field>
                <field id="security_protocol" type="text" translate="label" sortOrder="30" showInDefault="1">
                    <label>Security Protocol</label>
                    <comment>plaintext, ssl, sasl_plaintext or sasl_ssl</comment>
                </field>
                <field id="sasl_mechanism" type="text" translate="label" sortOrder="40" showInDefault="1">
                    <label>SASL Mechanism</label>
                    <comment>PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512</comment>
                </field>
                <field id="username" type="text" translate="label" sortOrder="50" showInDefault="1">
                    <label>SASL User</label>
                </field>
                <field id="password" type="obscure" translate="label" sortOrder="60" showInDefault="1">
                    <label>SASL Password</label>
                    <backend_model>Magento\Config\Model\Config\Backend\Encrypted</backend_model>
                </field>
            </group>
        </section>
    </system>
</config>
