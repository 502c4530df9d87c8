// kafkajs copies a partition's list for each message that it adds, which takes quadratic time. Our messages all name
// their partition, so they only need sorting into lists.
import { replace } from './modules.js';

replace('producer/groupMessagesPerPartition', () => ({ messages }: { messages: { partition: number }[] }) => {
  const groups: Record<number, unknown[]> = {};
  for (const message of messages) {
    groups[message.partition] ??= [];
    groups[message.partition]!.push(message);
  }
  return groups;
});
