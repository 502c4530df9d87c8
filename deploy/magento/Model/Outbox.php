<?php

declare(strict_types=1);

namespace Cartwire\Outbox\Model;

use Magento\Framework\App\ResourceConnection;

/** The table in which messages wait for the cron job. */
class Outbox
{
    private const TABLE = 'cartwire_outbox';

    public function __construct(private readonly ResourceConnection $database)
    {
    }

    public function add(string $entity, string $message): void
    {
        $this->database->getConnection()->insert($this->table(), ['entity' => $entity, 'message' => $message]);
    }

    /** @return list<array{id: int|string, entity: string, message: string}> */
    public function oldest(int $count): array
    {
        $connection = $this->database->getConnection();
        return $connection->fetchAll($connection->select()->from($this->table())->order('id ASC')->limit($count));
    }

    /** @param list<int|string> $ids */
    public function remove(array $ids): void
    {
        if ($ids) {
            $this->database->getConnection()->delete($this->table(), ['id IN (?)' => $ids]);
        }
    }

    private function table(): string
    {
        return $this->database->getTableName(self::TABLE);
    }
}
