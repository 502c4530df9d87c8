<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
        xsi:noNamespaceSchemaLocation="urn:magento:module:Magento_Cron:etc/crontab.xsd">
    <group id="cartwire">
        <job name="cartwire_flush_outbox" instance="Cartwire\Outbox\Cron\FlushOutbox" method="execute">
            <schedule>* * * * *</schedule>
        </job>
    </group>
</config>
