import { dataIn, parseDeliveryId } from '#contracts';
import { hasTerm, termOf, type TermKind } from '#database';
import type { Caller } from '../access/caller.js';
import { badField } from '../http/problem.js';
import { isId } from '../privacy/masking/harmless-fields.js';
import type { EventBodies } from './event-bodies.service.js';
import type { EventRow } from './events.repository.js';

export interface TextSearch {
  term: string;
  kinds: TermKind[];
  /** Those of the index's candidates that really have the term. */
  matching(rows: EventRow[]): Promise<EventRow[]>;
}

/** The event that `q` names, if it is the id of an event or of a delivery. */
export function eventIdIn(q: string): string | undefined {
  const term = termOf(q);
  return /^evt_[0-9a-f]{24}$/.test(term) ? term : parseDeliveryId(term)?.eventId;
}

/** A search matches only what its caller is shown. Otherwise a guess would tell what is masked or withheld. */
export function textSearch(caller: Caller, q: string, bodies: EventBodies): TextSearch {
  const term = termOf(q);
  if (term === '') throw badField('q', 'must have more than "#"');
  const isViewer = caller.role === 'viewer';
  const isEntity = ({ entity_id }: EventRow) => termOf(entity_id) === term && (!isViewer || isId(entity_id));
  return {
    term,
    kinds: isViewer ? ['reference'] : ['reference', 'personal'],
    async matching(rows) {
      const found = rows.filter((row) => isEntity(row) || hasTerm(dataIn(row.body), term));
      if (found.length === 0 || (!isViewer && caller.endpointId === null)) return found;
      const shown = await bodies.of(caller, found, 'published');
      return found.filter((row, index) => isEntity(row) || hasTerm(Buffer.from(shown[index]!.data), term));
    },
  };
}
