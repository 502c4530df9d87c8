<?php
// Runs the module's `cartwire:flush` on an outbox in memory. Standard input: {settings, rows}. Prints {left, output, error}.
// The module needs only these parts of Magento and Symfony for that.

namespace Magento\Framework\App\Config {
    class ScopeConfigInterface {
        public function __construct(private array $values) {}
        public function getValue($path) { return $this->values[$path] ?? null; }
        public function isSetFlag($path) { return (bool) $this->getValue($path); }
    }
}

namespace Magento\Framework\Encryption {
    class EncryptorInterface { public function decrypt($text) { return $text; } }
}

namespace Magento\Framework\App {
    class ResourceConnection {
        public function __construct(public array $rows) {}
        // The connection and the steps of a query.
        public function __call($name, $arguments) { return $this; }
        public function getTableName($name) { return $name; }
        public function fetchAll() { return $this->rows; }
        public function delete($table, $where) {
            $this->rows = array_values(array_filter($this->rows, fn ($row) => !in_array($row['id'], $where['id IN (?)'])));
        }
    }
}

namespace Symfony\Component\Console\Command {
    class Command {
        public function __construct($name) {}
        public function setDescription($text) {}
        public function run($input, $output) { return $this->execute($input, $output); }
    }
}

namespace Symfony\Component\Console\Input {
    class InputInterface {}
}

namespace Symfony\Component\Console\Output {
    class OutputInterface {
        public array $lines = [];
        public function writeln($line) { $this->lines[] = $line; }
    }
}

namespace Cartwire\Outbox {
    use Magento\Framework\App\{Config\ScopeConfigInterface, ResourceConnection};
    use Magento\Framework\Encryption\EncryptorInterface;
    use Symfony\Component\Console\{Input\InputInterface, Output\OutputInterface};

    spl_autoload_register(function ($class) {
        require __DIR__ . '/../../../deploy/magento' . strtr(substr($class, strlen(__NAMESPACE__)), '\\', '/') . '.php';
    });

    $given = json_decode(stream_get_contents(STDIN), true);
    $config = new Model\Config(new ScopeConfigInterface($given['settings']), new EncryptorInterface());
    $database = new ResourceConnection($given['rows']);
    $publishers = [new Model\Publisher\HttpPublisher($config), new Model\Publisher\KafkaPublisher($config)];
    $job = new Cron\FlushOutbox($config, new Model\Outbox($database), ...$publishers);
    [$output, $error] = [new OutputInterface(), null];
    try {
        (new Console\FlushCommand($config, $job))->run(new InputInterface(), $output);
    } catch (\RuntimeException $failure) {
        $error = $failure->getMessage();
    }
    echo json_encode(['left' => array_column($database->rows, 'id'), 'output' => $output->lines, 'error' => $error]);
}
