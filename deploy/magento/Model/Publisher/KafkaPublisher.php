<?php

declare(strict_types=1);

namespace Cartwire\Outbox\Model\Publisher;

use Cartwire\Outbox\Model\Config;
use RdKafka\Conf;
use RdKafka\Message;
use RdKafka\Producer;
use RuntimeException;

class KafkaPublisher implements PublisherInterface
{
    private const TIMEOUT_MS = 10000;

    public function __construct(private readonly Config $config)
    {
    }

    public function publish(array $rows): iterable
    {
        if (!extension_loaded('rdkafka')) {
            throw new RuntimeException('The Kafka transport needs the PHP extension rdkafka');
        }
        // A flush that returns says only that nothing is queued. Each message's report says whether it arrived.
        $reports = [];
        $settings = $this->settings();
        $settings->setDrMsgCb(function (Producer $_, Message $report) use (&$reports): void {
            $reports[$report->payload] = $report->err;
        });
        $producer = new Producer($settings);
        $topic = $producer->newTopic($this->config->text('kafka/topic'));
        foreach ($rows as ['entity' => $entity, 'message' => $message]) {
            $topic->produce(RD_KAFKA_PARTITION_UA, 0, $message, $entity);
        }
        $producer->flush(self::TIMEOUT_MS + 2000);

        foreach ($rows as ['id' => $id, 'message' => $message]) {
            $error = $reports[$message] ?? RD_KAFKA_RESP_ERR__TIMED_OUT;
            if ($error !== RD_KAFKA_RESP_ERR_NO_ERROR) {
                throw new RuntimeException('Kafka did not take a message: ' . rd_kafka_err2str($error));
            }
            yield $id;
        }
    }

    private function settings(): Conf
    {
        $protocol = strtolower($this->config->text('kafka/security_protocol'));
        $values = [
            'bootstrap.servers' => $this->config->text('kafka/brokers'),
            'security.protocol' => $protocol,
            'enable.idempotence' => 'true',
            'partitioner' => 'murmur2_random',
            'message.timeout.ms' => (string) self::TIMEOUT_MS,
            // A mistyped topic must fail, not be made and fill up unread.
            'allow.auto.create.topics' => 'false',
        ];
        if (str_starts_with($protocol, 'sasl')) {
            $values['sasl.mechanism'] = strtoupper($this->config->text('kafka/sasl_mechanism'));
            $values['sasl.username'] = $this->config->text('kafka/username');
            $values['sasl.password'] = $this->config->secret('kafka/password');
        }
        $settings = new Conf();
        foreach ($values as $name => $value) {
            $settings->set($name, $value);
        }
        return $settings;
    }
}
