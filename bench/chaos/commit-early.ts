// Loaded into a delivery process by the `sabotage` trial: its records are then committed as soon as they are read.
import { OffsetTracker } from '../../libs/kafka/src/offset-tracker.js';

OffsetTracker.prototype.deferCommit = () => () => undefined;
