<?php
// Stands in for the few parts of Magento that the module touches. The database is SQLite.

namespace Magento\Framework {
    class DataObject {
        public function __construct(protected array $data = []) {}
        public function getData($key) { return $this->data[$key] ?? null; }
        public function addData(array $data) { $this->data = $data + $this->data; return $this; }
        public function __call($name, $_) { return $this->getData(strtolower(substr($name, 3))); }
    }
}

namespace Magento\Framework\Model {
    class AbstractModel extends \Magento\Framework\DataObject {
        public function __construct(array $data, private ?array $original) { parent::__construct($data); }
        public function isObjectNew() { return $this->original === null; }
        public function getOrigData($key) { return $this->original[$key] ?? null; }
    }
}

namespace Magento\Framework\Event {
    class Observer extends \Magento\Framework\DataObject {}
    interface ObserverInterface { public function execute(Observer $observer); }
}

namespace Magento\Framework\App\Config {
    class ScopeConfigInterface {
        public function __construct(private array $values) {}
        public function getValue($path, $scope = 'default', $code = null) {
            return $this->values["$scope/$code/$path"] ?? $this->values[$path] ?? null;
        }
        public function isSetFlag(...$arguments) { return (bool) $this->getValue(...$arguments); }
    }
}

namespace Magento\Framework\Encryption {
    class EncryptorInterface { public function decrypt($text) { return base64_decode($text); } }
}

namespace Magento\Store\Model {
    interface ScopeInterface { const SCOPE_STORE = 'store'; }
    class StoreManagerInterface {
        public function getStore($id) { return new \Magento\Framework\DataObject(['code' => "view_$id"]); }
    }
}

namespace Psr\Log {
    class LoggerInterface { public function error($message) { fwrite(STDERR, "$message\n"); } }
}

namespace Magento\Framework\App {
    class ResourceConnection {
        private string $query;
        public function __construct(private \PDO $pdo) {}
        public function getConnection() { return $this; }
        public function getTableName($name) { return $name; }
        public function select() { $this->query = 'SELECT *'; return $this; }
        public function from($table) { $this->query .= " FROM $table"; return $this; }
        public function order($order) { $this->query .= " ORDER BY $order"; return $this; }
        public function limit($count) { $this->query .= " LIMIT $count"; return $this; }
        public function fetchAll($select) { return $this->pdo->query($select->query)->fetchAll(\PDO::FETCH_ASSOC); }
        public function insert($table, array $row) {
            $names = implode(',', array_keys($row));
            $this->pdo->prepare("INSERT INTO $table ($names) VALUES (:" . str_replace(',', ',:', $names) . ')')->execute($row);
        }
        public function delete($table, array $where) {
            $this->pdo->exec("DELETE FROM $table WHERE " . str_replace('?', implode(',', current($where)), key($where)));
        }
    }
}
