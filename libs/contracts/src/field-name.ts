/** How the API and the command line name a place in a JSON value: `endpoints[2].auth.token`. */
export const fieldNameOf = (path: readonly PropertyKey[]): string =>
  path.map((key, place) => (typeof key === 'number' ? `[${key}]` : `${place ? '.' : ''}${String(key)}`)).join('');
