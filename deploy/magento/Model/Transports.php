<?php

declare(strict_types=1);

namespace Cartwire\Outbox\Model;

use Magento\Framework\Data\OptionSourceInterface;

class Transports implements OptionSourceInterface
{
    public function toOptionArray(): array
    {
        return [['value' => 'http', 'label' => 'HTTP'], ['value' => 'kafka', 'label' => 'Kafka']];
    }
}
