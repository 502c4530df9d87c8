export type { Envelope } from '#contracts';
export { catchUp, type CatchUpOptions } from './catch-up.js';
export { eventsIn, type ReceivedEvent } from './events.js';
export { Inbox } from './inbox.js';
export { webhookListener, type ListenerOptions } from './listener.js';
export { verify, VerificationError, type VerifyOptions } from './verify.js';
export { startWorker, type Handler, type WorkerOptions } from './worker.js';
