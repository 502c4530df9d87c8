import { lookup } from 'node:dns/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';

export type Resolve = (host: string) => Promise<string[]>;

const FRESH_MS = 10_000;
const LOOKUP_WAIT_MS = 50;

const askSystem: Resolve = async (host) => (await lookup(host, { all: true })).map(({ address }) => address);

/**
 * The system's resolver runs on a few threads, which names with a dead DNS server can fill. So a name has one
 * look-up at a time, and one that has resolved before goes on with its last answer while the next is slow to come.
 */
export class NameCache {
  private readonly answers = new LRUCache<string, { addresses: string[]; at: number }>({ max: 50_000 });
  private readonly asking = new Map<string, Promise<string[]>>();

  constructor(private readonly resolve: Resolve = askSystem) {}

  async addressesOf(host: string): Promise<string[]> {
    const last = this.answers.get(host);
    if (last && Date.now() - last.at < FRESH_MS) return last.addresses;
    const asked = this.asking.get(host) ?? this.ask(host);
    return last ? Promise.race([asked, sleep(LOOKUP_WAIT_MS, last.addresses)]) : asked;
  }

  private ask(host: string): Promise<string[]> {
    const asked = this.resolve(host)
      .then((addresses) => {
        this.answers.set(host, { addresses, at: Date.now() });
        return addresses;
      })
      .finally(() => this.asking.delete(host));
    this.asking.set(host, asked);
    return asked;
  }
}
