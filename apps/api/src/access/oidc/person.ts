import { UNLIMITED, type Role, type Scope } from '#contracts';
import { PERSON_ROLES, type GroupRights } from '#runtime';

/** Someone whom the identity provider has vouched for. */
export interface Person {
  name: string;
  groups: string[];
}

const NAME_LENGTH = 200;

const textOf = (claim: unknown) => (typeof claim === 'string' && claim.trim()) || undefined;

/** A claim's name may hold dots itself, as a URL does. Otherwise they lead into objects, as in `realm_access.roles`. */
export const claimAt = (claims: Record<string, unknown>, name: string): unknown =>
  claims[name] ??
  name
    .split('.')
    .reduce<unknown>((value, segment) => (value as Record<string, unknown> | undefined)?.[segment], claims);

export function personOf(claims: Record<string, unknown> & { sub: string }, groupsClaim: string): Person {
  // People choose their own names, so the record of changes also shows something that the provider controls.
  const login = textOf(claims.email) ?? textOf(claims.preferred_username) ?? claims.sub;
  const name = textOf(claims.name)?.slice(0, NAME_LENGTH);
  // Where the provider has not checked an address, it may be a colleague's. Some write the flag as text.
  const warning = String(claims.email_verified) === 'false' ? ` (address not verified; id ${claims.sub})` : '';
  return {
    name: (name ? `${name} <${login}>` : login) + warning,
    groups: [claimAt(claims, groupsClaim)].flat().filter((group) => typeof group === 'string'),
  };
}

const united = (lists: (string[] | undefined)[]) => {
  const ids = [...new Set(lists.flatMap((list) => list ?? []))];
  return ids.length > 0 ? ids : null;
};

/** The highest role among a person's groups, over the stores of the groups that have that role. */
export function rightsOf({ groups }: Person, known: GroupRights): { role: Role; scope: Scope } | undefined {
  const own = Object.entries(known).flatMap(([group, rights]) => (groups.includes(group) ? [rights] : []));
  const role = PERSON_ROLES.find((role) => own.some((rights) => rights.role === role));
  if (!role) return undefined;
  const granting = own.filter((rights) => rights.role === role);
  if (granting.some(({ store_ids, account_ids }) => !store_ids && !account_ids)) return { role, scope: UNLIMITED };
  const store_ids = united(granting.map((rights) => rights.store_ids));
  const account_ids = united(granting.map((rights) => rights.account_ids));
  return { role, scope: { store_ids, account_ids, partner_id: null } };
}
