<?php

declare(strict_types=1);

namespace Cartwire\Outbox\Model;

use Magento\Framework\App\Config\ScopeConfigInterface;
use Magento\Framework\Encryption\EncryptorInterface;
use Magento\Store\Model\ScopeInterface;

class Config
{
    public function __construct(
        private readonly ScopeConfigInterface $values,
        private readonly EncryptorInterface $encryptor
    ) {
    }

    public function isEnabled(): bool
    {
        return $this->values->isSetFlag('cartwire/general/enabled');
    }

    public function reportsStore(int $storeId): bool
    {
        return $this->values->isSetFlag('cartwire/general/store_enabled', ScopeInterface::SCOPE_STORE, $storeId);
    }

    public function text(string $path): string
    {
        return trim((string) $this->values->getValue("cartwire/$path"));
    }

    public function secret(string $path): string
    {
        return $this->encryptor->decrypt($this->text($path));
    }
}
