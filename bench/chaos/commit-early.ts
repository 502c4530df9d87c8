// Loaded into a delivery process by the `sabotage` trial: its records are then committed as soon as they are read.
import { OffsetTracker } from '../../libs/kafka/src/consumer/offset-tracker.js';

OffsetTracker.prototype.deferCommit = () => () => undefined;
