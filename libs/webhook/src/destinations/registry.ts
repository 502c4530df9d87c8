import type { Destination } from './destination.js';
import { kafka } from './kafka/kafka.destination.js';
import { rabbitmq } from './rabbitmq/rabbitmq.destination.js';
import { sftp } from './sftp/sftp.destination.js';
import { sqs } from './sqs/sqs.destination.js';

export const DESTINATIONS: readonly Destination[] = [kafka, rabbitmq, sqs, sftp];
