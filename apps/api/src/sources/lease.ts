/** SQL: the end of a lease on a sync or a check that is taken or renewed now. Then another process may take it over. */
export const LEASE_END = `now() + interval '15 seconds'`;
