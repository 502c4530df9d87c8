<?php

declare(strict_types=1);

namespace Cartwire\Outbox\Observer;

use Cartwire\Outbox\Model\Changes;
use Cartwire\Outbox\Model\Config;
use Cartwire\Outbox\Model\Outbox;
use Magento\Framework\Event\Observer;
use Magento\Framework\Event\ObserverInterface;
use Magento\Store\Model\StoreManagerInterface;
use Psr\Log\LoggerInterface;
use Throwable;

/** Runs in the customer's request, after its commit. It only inserts a row, and it never throws. */
class RecordChange implements ObserverInterface
{
    public function __construct(
        private readonly Config $config,
        private readonly Changes $changes,
        private readonly Outbox $outbox,
        private readonly StoreManagerInterface $stores,
        private readonly LoggerInterface $logger
    ) {
    }

    public function execute(Observer $observer): void
    {
        try {
            if ($this->config->isEnabled()) {
                $event = $observer->getEvent();
                $this->record(...$this->changes->of($event->getName(), $event->getData('data_object')));
            }
        } catch (Throwable $error) {
            $this->logger->error('Cartwire could not record a change: ' . $error->getMessage());
        }
    }

    /** @param string[] $types */
    private function record(array $types, int $id, ?int $store): void
    {
        if ($store !== null && !$this->config->reportsStore($store)) {
            return;
        }
        foreach ($types as $type) {
            $message = [
                'event_id' => bin2hex(random_bytes(16)),
                'event_type' => $type,
                'entity_id' => $id,
                'occurred_at' => gmdate(DATE_ATOM),
                'store_id' => $store,
                'store_code' => $store === null ? null : $this->stores->getStore($store)->getCode(),
            ];
            $this->outbox->add(strstr($type, '.', true) . "/$id", json_encode($message, JSON_THROW_ON_ERROR));
        }
    }
}
