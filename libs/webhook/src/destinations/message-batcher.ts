import { DestinationError, type Outgoing } from './destination.js';

/** For each message in turn, its receipt or why it was not taken. */
type BatchWrite<Item> = (items: Item[]) => Promise<(string | Error)[]>;

interface BatchLimits {
  messages: number;
  /** A larger message goes alone. */
  bytes: number;
  /** Writes under way at one time. */
  parallel: number;
}

interface Waiting<Item> {
  item: Item;
  resolve(receipt: string): void;
  reject(error: Error): void;
}

function sizeOf({ body, headers }: Outgoing): number {
  let bytes = body.length;
  for (const name in headers) bytes += name.length + headers[name]!.length + 10;
  return bytes;
}

/** One bad message can have a whole write refused. */
const mayBeAnothersFault = (error: Error) =>
  error instanceof DestinationError && ['tooLarge', 'invalid'].includes(error.kind);

/** Writes together what was added in one turn of the event loop, or while earlier writes were under way. */
export class MessageBatcher<Item extends { message: Outgoing }> {
  private readonly waiting: Waiting<Item>[] = [];
  private writing = 0;
  private scheduled = false;

  constructor(
    private readonly limits: BatchLimits,
    private readonly write: BatchWrite<Item>,
  ) {}

  add(item: Item): Promise<string> {
    this.schedule();
    return new Promise((resolve, reject) => this.waiting.push({ item, resolve, reject }));
  }

  private schedule(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    setImmediate(() => {
      this.scheduled = false;
      while (this.waiting.length > 0 && this.writing < this.limits.parallel) {
        this.writing++;
        void this.settle(this.take()).then(() => {
          this.writing--;
          this.schedule();
        });
      }
    });
  }

  private take(): Waiting<Item>[] {
    const most = Math.min(this.waiting.length, this.limits.messages);
    let count = 1;
    let bytes = sizeOf(this.waiting[0]!.item.message);
    for (; count < most; count++) {
      bytes += sizeOf(this.waiting[count]!.item.message);
      if (bytes > this.limits.bytes) break;
    }
    return this.waiting.splice(0, count);
  }

  /** Never rejects. Messages that may have been refused for another's fault are written again, in halves. */
  private async settle(all: Waiting<Item>[]): Promise<void> {
    const batch = all.filter(({ item }) => !item.message.ended);
    if (batch.length === 0) return;
    const outcomes = await this.write(batch.map(({ item }) => item)).catch((error: Error) => batch.map(() => error));
    const suspects: Waiting<Item>[] = [];
    batch.forEach((waiting, index) => {
      const outcome = outcomes[index]!;
      if (typeof outcome === 'string') waiting.resolve(outcome);
      else if (batch.length > 1 && mayBeAnothersFault(outcome)) suspects.push(waiting);
      else waiting.reject(outcome);
    });
    if (suspects.length === 0) return;
    await this.settle(suspects.splice(0, suspects.length >> 1));
    await this.settle(suspects);
  }
}
