// With no request pending, kafkajs re-arms a timer a thousand times a second for ever, so an idle process burns CPU.
import { internal } from './modules.js';

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests(this: RequestQueue): void;
}

const queue = internal<{ prototype: RequestQueue }>('network/requestQueue').prototype;
const scheduleCheck = Reflect.get(queue, 'scheduleCheckPendingRequests');
queue.scheduleCheckPendingRequests = function () {
  if (this.pending.length > 0) scheduleCheck.call(this);
};
