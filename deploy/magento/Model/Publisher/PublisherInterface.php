<?php

declare(strict_types=1);

namespace Cartwire\Outbox\Model\Publisher;

interface PublisherInterface
{
    /**
     * Gives the id of each row once Cartwire has it for good, and throws at the first that it does not have.
     *
     * @param list<array{id: int|string, entity: string, message: string}> $rows
     * @return iterable<int|string>
     */
    public function publish(array $rows): iterable;
}
