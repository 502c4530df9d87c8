import { Checkbox, Stack } from '@mantine/core';
import { api } from '../api/client.js';
import type { ErasurePreview, ErasureRequest } from '../api/types.js';
import { Facts } from '../parts/page.js';
import { digits } from '../parts/words.js';

/** Asks until the search is through. */
export async function loadPreview(
  asked: ErasureRequest,
  onProgress: (partial: ErasurePreview) => void,
  signal: AbortSignal,
): Promise<ErasurePreview> {
  for (let cursor: string | undefined; ;) {
    signal.throwIfAborted();
    const preview = await api.post('/v1/erasures/preview', { body: { ...asked, cursor } });
    if (preview.next_cursor === null) return preview;
    onProgress(preview);
    cursor = preview.next_cursor;
  }
}

/** The customer ids and addresses that a preview has followed, besides those that were asked for. */
export const linksOf = ({ customers, other_emails, shared_emails }: ErasurePreview, asked: ErasureRequest): string[] =>
  [...new Set([...customers.map(({ id }) => id), ...other_emails, ...shared_emails])].filter(
    (value) => value !== asked.customer_id,
  );

export function PreviewFacts({ preview }: { preview: ErasurePreview }) {
  const { customers, other_emails, shared_emails, orders, counts } = preview;
  const numbers = orders.map(({ id, number }) => number ?? id).join(', ');
  return (
    <Facts
      rows={{
        'Customer ids': customers.map(({ id, store_id }) => `${id} in ${store_id}`).join(', '),
        'Other addresses': other_emails.join(', '),
        'Shared with others, and not followed': shared_emails.join(', '),
        Orders: counts.orders > orders.length ? `${digits(counts.orders)}, among them ${numbers}` : numbers,
        'Events to empty': digits(counts.events),
        'Deliveries to cancel': digits(counts.unsent_deliveries),
        'Rejected records to empty': digits(counts.rejected),
        "Mentions in other people's events": counts.mentions > 0 && digits(counts.mentions),
        'Other answers that name them': counts.echoes > 0 && digits(counts.echoes),
      }}
    />
  );
}

interface LinksProps {
  offered: string[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

export const Links = ({ offered, chosen, onChange }: LinksProps) =>
  offered.length > 0 && (
    <Checkbox.Group
      label="Also theirs"
      description="Untick what is somebody else's, such as the account of one who sent them a gift."
      value={chosen}
      onChange={onChange}
    >
      <Stack gap="xs" mt="xs">
        {offered.map((value) => (
          <Checkbox key={value} value={value} label={value.includes('@') ? value : `Customer ${value}`} />
        ))}
      </Stack>
    </Checkbox.Group>
  );
