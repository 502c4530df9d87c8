<?php

declare(strict_types=1);

namespace Cartwire\Outbox\Cron;

use Cartwire\Outbox\Model\Config;
use Cartwire\Outbox\Model\Outbox;
use Cartwire\Outbox\Model\Publisher\HttpPublisher;
use Cartwire\Outbox\Model\Publisher\KafkaPublisher;

/** Sends the outbox, oldest first. A failure ends the run and shows in cron_schedule; the rows wait for the next. */
class FlushOutbox
{
    private const BATCH = 100;
    private const RUN_SECONDS = 50;

    public function __construct(
        private readonly Config $config,
        private readonly Outbox $outbox,
        private readonly HttpPublisher $http,
        private readonly KafkaPublisher $kafka
    ) {
    }

    public function execute(): void
    {
        if (!$this->config->isEnabled()) {
            return;
        }
        $publisher = $this->config->text('general/transport') === 'kafka' ? $this->kafka : $this->http;
        $deadline = time() + self::RUN_SECONDS;
        while (time() < $deadline && ($rows = $this->outbox->oldest(self::BATCH))) {
            $sent = [];
            try {
                foreach ($publisher->publish($rows) as $id) {
                    $sent[] = $id;
                }
            } finally {
                $this->outbox->remove($sent);
            }
        }
    }
}
