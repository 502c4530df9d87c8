<?php
// One request of a shop with the module in it, wired from the module's own XML.
// Standard input: {database, config, saves: [{event, data, original?, again?}], cron?, noTable?}. Prints the outbox's size.

use Magento\Framework\{App\Config\ScopeConfigInterface, App\ResourceConnection, DataObject, Event\Observer, Model\AbstractModel};

const MODULE = __DIR__ . '/../../../deploy/magento';
require __DIR__ . '/framework.php';
spl_autoload_register(fn ($class) => require MODULE . strtr(substr($class, strlen('Cartwire\Outbox')), '\\', '/') . '.php');
set_error_handler(fn ($level, $message) => throw new ErrorException($message));

$xml = fn ($name) => simplexml_load_file(MODULE . "/etc/$name.xml");
$given = json_decode(stream_get_contents(STDIN), true);

$pdo = new PDO("sqlite:{$given['database']}");
$table = $xml('db_schema')->table;
$columns = array_map(fn ($one) => $one['name'] . ($one['identity'] ? ' INTEGER PRIMARY KEY' : ''), $table->xpath('column'));
$makeTable = fn () => $pdo->exec("CREATE TABLE IF NOT EXISTS {$table['name']} (" . implode(',', $columns) . ')');
if (empty($given['noTable'])) $makeTable();

$config = $given['config'];
foreach ($xml('config')->default->cartwire->children() as $group => $fields)
    foreach ($fields as $field => $value) $config["cartwire/$group/$field"] ??= (string) $value;

$shared = [ScopeConfigInterface::class => new ScopeConfigInterface($config), ResourceConnection::class => new ResourceConnection($pdo)];
$make = function (string $class) use (&$shared, &$make) {
    $parameters = (new ReflectionClass($class))->getConstructor()?->getParameters() ?? [];
    return $shared[$class] ??= new $class(...array_map(fn ($one) => $make($one->getType()->getName()), $parameters));
};

foreach ($given['saves'] ?? [] as $save) {
    $data = array_map(fn ($value) => is_array($value) ? new DataObject($value) : $value, $save['data']);
    $model = empty($save['again']) ? new AbstractModel($data, $save['original'] ?? null) : $model->addData($data);
    $event = new DataObject(['name' => "{$save['event']}_commit_after", 'data_object' => $model]);
    foreach ($xml('events')->xpath("event[@name='{$event->getName()}']/observer") as $observer)
        $make((string) $observer['instance'])->execute(new Observer(['event' => $event]));
}

try {
    $job = $xml('crontab')->group->job;
    if (!empty($given['cron'])) $make((string) $job['instance'])->{(string) $job['method']}();
} catch (RuntimeException $error) {
    fwrite(STDERR, $error->getMessage());
}
$makeTable();
echo $pdo->query("SELECT count(*) FROM {$table['name']}")->fetchColumn();
