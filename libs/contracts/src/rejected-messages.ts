// Makes out what a rejected record is about, although it may be broken and of any format.
import { elementsAt } from './json-text.js';
import { scalarsIn } from './scalars.js';
import { DEFAULT_STORE_ID } from './scope.js';

export interface RejectedMessage {
  type: string;
  storeId: string;
  entityId?: string;
  text: string;
}

function elementsOf(text: string): string[] {
  try {
    return elementsAt(text).map(({ start, end }) => text.slice(start, end));
  } catch {
    return [text];
  }
}

/** What a message says of itself, as an event of ours, a shop's webhook or a load that failed. */
function headOf(message: string): Partial<RejectedMessage> {
  const head: Partial<RejectedMessage> = {};
  for (const { path, value, form } of scalarsIn(message)) {
    if (form === 'name' || path.length > 2) continue;
    const field = path.join('.');
    if (/^(type|eventtype|data\.event|reference\.kind)$/.test(field)) head.type = value;
    else if (field === 'storeid') head.storeId = value;
    else if (field === 'entityid') head.entityId = value;
  }
  return head;
}

export function messagesOf(
  record: { store_id: string | null; source_id: string | null; headers: Record<string, string> },
  value: string,
): RejectedMessage[] {
  const { store_id, source_id, headers } = record;
  const topic = Object.entries(headers).find(([name]) => /topic/i.test(name))?.[1];
  return elementsOf(value).map((text) => {
    const head = headOf(text);
    return {
      type: (topic ?? head.type ?? '').trim().toLowerCase().replaceAll('/', '.'),
      storeId: (source_id ? store_id : (head.storeId ?? store_id)) ?? DEFAULT_STORE_ID,
      entityId: head.entityId,
      text,
    };
  });
}
