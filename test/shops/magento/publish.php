<?php
// Sends rows with the module's HTTP publisher. Standard input: {settings, rows}, and without rows a heartbeat. Prints {sent, error}.
// Of Magento, the publisher needs only a way to read its settings.

namespace Magento\Framework\App\Config {
    class ScopeConfigInterface {
        public function __construct(private array $values) {}
        public function getValue($path) { return $this->values[$path]; }
    }
}

namespace Magento\Framework\Encryption {
    class EncryptorInterface { public function decrypt($text) { return $text; } }
}

namespace Cartwire\Outbox\Model {
    use Magento\Framework\{App\Config\ScopeConfigInterface, Encryption\EncryptorInterface};

    foreach (['Config', 'Publisher/PublisherInterface', 'Publisher/HttpPublisher'] as $class)
        require __DIR__ . "/../../../deploy/magento/Model/$class.php";

    $given = json_decode(stream_get_contents(STDIN), true);
    $config = new Config(new ScopeConfigInterface($given['settings']), new EncryptorInterface());
    $result = ['sent' => [], 'error' => null];
    try {
        $publisher = new Publisher\HttpPublisher($config);
        if (!$given['rows']) $publisher->beat();
        foreach ($publisher->publish($given['rows']) as $id) $result['sent'][] = $id;
    } catch (\RuntimeException $error) {
        $result['error'] = $error->getMessage();
    }
    echo json_encode($result);
}
