<?php

declare(strict_types=1);

namespace Cartwire\Outbox\Plugin;

use Cartwire\Outbox\Model\Config;
use Magento\Customer\Api\Data\CustomerInterface;
use Magento\Sales\Api\Data\OrderInterface;
use Psr\Log\LoggerInterface;
use Throwable;

/** Marks the orders and customers of a store view that is switched off, so that Cartwire's syncs leave them out too. */
class UnreportedViews
{
    public function __construct(private readonly Config $config, private readonly LoggerInterface $logger)
    {
    }

    public function afterGet(object $repository, OrderInterface|CustomerInterface $entity): object
    {
        try {
            if (!$this->config->reportsStore((int) $entity->getStoreId())) {
                $entity->getExtensionAttributes()->setCartwireUnreported(true);
            }
        } catch (Throwable $error) {
            $this->logger->error("Cartwire could not mark an entity of store view {$entity->getStoreId()}: {$error->getMessage()}");
        }
        return $entity;
    }

    public function afterGetById(object $repository, CustomerInterface $customer): object
    {
        return $this->afterGet($repository, $customer);
    }

    public function afterGetList(object $repository, object $found): object
    {
        foreach ($found->getItems() as $entity) {
            $this->afterGet($repository, $entity);
        }
        return $found;
    }
}
