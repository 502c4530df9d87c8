import type { Settings } from '#database';

/** An event's store. One that is not in the settings, such as that of a notice about several stores, has no owner. */
export const storeOf = ({ stores }: Settings, id: string) =>
  stores.get(id) ?? { id, account_id: null, partner_id: null };
