<?php

declare(strict_types=1);

namespace Cartwire\Outbox\Model\Publisher;

use Cartwire\Outbox\Model\Config;
use RuntimeException;

class HttpPublisher implements PublisherInterface
{
    public function __construct(private readonly Config $config)
    {
    }

    public function publish(array $rows): iterable
    {
        $secret = $this->config->secret('http/secret');
        $curl = curl_init($this->config->text('http/url'));
        foreach ($rows as ['id' => $id, 'message' => $message]) {
            $now = time();
            curl_setopt_array($curl, [
                CURLOPT_PROTOCOLS => CURLPROTO_HTTP | CURLPROTO_HTTPS,
                CURLOPT_POSTFIELDS => $message,
                CURLOPT_RETURNTRANSFER => true,
                CURLOPT_CONNECTTIMEOUT => 3,
                CURLOPT_TIMEOUT => 10,
                CURLOPT_HTTPHEADER => [
                    'Content-Type: application/json',
                    "X-Webhook-Timestamp: $now",
                    'X-Webhook-Signature: ' . hash_hmac('sha256', "$now.$message", $secret),
                ],
            ]);
            $answer = curl_exec($curl);
            if ($answer === false) {
                throw new RuntimeException('Cartwire did not answer: ' . curl_error($curl));
            }
            $status = curl_getinfo($curl, CURLINFO_RESPONSE_CODE);
            if (!$this->isReceipt($status, (array) json_decode($answer, true))) {
                throw new RuntimeException("Cartwire answered $status: " . substr($answer, 0, 300));
            }
            yield $id;
        }
    }

    /** Sends an empty list of messages. */
    public function beat(): void
    {
        iterator_count($this->publish([['id' => 0, 'message' => '[]']]));
    }

    /** A 200 alone could be any web page at a wrong address. With 422, Cartwire has kept the message as rejected. */
    private function isReceipt(int $status, array $answer): bool
    {
        return $status === 200 ? isset($answer['ids']) || isset($answer['queued']) : $status === 422 && isset($answer['code']);
    }
}
