<?xml version="1.0"?>
<schema xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
        xsi:noNamespaceSchemaLocation="urn:magento:framework:Setup/Declaration/Schema/etc/schema.xsd">
    <table name="cartwire_outbox" resource="default" engine="innodb" comment="Messages that Cartwire does not have yet">
        <column xsi:type="bigint" name="id" unsigned="true" nullable="false" identity="true" comment="Order of sending"/>
        <column xsi:type="varchar" name="entity" length="64" nullable="false" comment="Kind and id"/>
        <column xsi:type="text" name="message" nullable="false" comment="JSON"/>
        <constraint xsi:type="primary" referenceId="PRIMARY">
            <column name="id"/>
        </constraint>
    </table>
</schema>
