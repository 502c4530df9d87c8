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

    /**
     * Ends with an empty list of messages, by which Cartwire tells a quiet shop from one that has stopped sending.
     * A run by hand does too, or its messages would pass for those of another sender and hide a cron that is off.
     *
     * @return int How many messages were sent.
     */
    public function execute(): int
    {
        if (!$this->config->isEnabled()) {
            return 0;
        }
        $count = $this->sendRows();
        if (!$this->usesKafka()) {
            $this->http->beat();
        }
        return $count;
    }

    private function sendRows(): int
    {
        $publisher = $this->usesKafka() ? $this->kafka : $this->http;
        $deadline = time() + self::RUN_SECONDS;
        $count = 0;
        while (time() < $deadline && ($rows = $this->outbox->oldest(self::BATCH))) {
            $done = $this->repeatsIn($rows);
            $news = array_values(array_filter($rows, fn (array $row) => !in_array($row['id'], $done, true)));
            try {
                foreach ($publisher->publish($news) as $id) {
                    $done[] = $id;
                    $count++;
                }
            } finally {
                $this->outbox->remove($done);
            }
        }
        return $count;
    }

    private function usesKafka(): bool
    {
        return $this->config->text('general/transport') === 'kafka';
    }

    /**
     * One action saves an entity several times, and each message costs the shop a load. The last update says it all.
     *
     * @return list<int|string> The ids of the updates that a later row repeats.
     */
    private function repeatsIn(array $rows): array
    {
        $repeats = [];
        $isSaid = [];
        foreach (array_reverse($rows) as ['id' => $id, 'entity' => $entity, 'message' => $message]) {
            if (!str_ends_with(json_decode($message, true)['event_type'] ?? '', '.updated')) {
                continue;
            }
            if (isset($isSaid[$entity])) {
                $repeats[] = $id;
            }
            $isSaid[$entity] = true;
        }
        return $repeats;
    }
}
