import type { Checks } from '../checks.js';
import { inbox, slowReceiver, wide } from '../neighbours/bulk.js';
import { conversion, filter, secret, template } from '../neighbours/content.js';
import { deploys, descriptors, hanging, withheld } from '../neighbours/hanging.js';
import { inflation, oversized, uploads } from '../neighbours/input.js';
import { longUrl, refusedWrite, strayBytes } from '../neighbours/records.js';
import { Scene, type Harm } from '../neighbours/scene.js';
import { Servers } from '../servers.js';

export const HARMS: Record<string, Harm> = {
  filter,
  conversion,
  template,
  secret,
  'long-url': longUrl,
  'refused-write': refusedWrite,
  'stray-bytes': strayBytes,
  withheld,
  descriptors,
  hanging,
  deploys,
  uploads,
  inflation,
  oversized,
  wide,
  'slow-receiver': slowReceiver,
  inbox,
};

/** One store does harm while another has healthy endpoints. Each harm gets a fresh installation. */
export function neighbours(show: (checks: Checks) => void, harms = HARMS): Promise<void> {
  return Servers.run(1, async (servers) => {
    for (const [name, harm] of Object.entries(harms)) {
      const checks = await Scene.run(servers, harm).catch((error: Error): Checks => [[error.message, 1, false]]);
      show(checks.map(([what, value, holds]) => [`${name}: ${what}`, value, holds]));
    }
  });
}
