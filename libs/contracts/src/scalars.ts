import { Tokens } from './tokens.js';

/** A string, a number, a literal or a member's name in JSON text. */
export interface Scalar {
  /** The plain names of the members that lead to it, with {@link IN_ARRAY} for each array. Valid until the next scalar. */
  path: readonly string[];
  /** A string's value. Anything else stays as it was written, so that a number keeps all its digits. */
  value: string;
  form: 'name' | 'string' | 'bare';
  start: number;
  end: number;
  /** Where the object or array that holds it begins. */
  parent: number;
}

export const IN_ARRAY = '[]';

/** `customerid` for `customer_id`, `customerId` and `Customer-ID`. */
export const plainName = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

/** Reads text of any depth in one pass. Of JSON that is broken or cut short it gives what can be made out. */
export function* scalarsIn(text: string): Generator<Scalar> {
  const path: string[] = [];
  const parents: number[] = [];
  const tokens = new Tokens(text);
  for (let form = tokens.next(); form; form = tokens.next()) {
    const { start, end } = tokens;
    if (form === 'object' || form === 'array') {
      path.push(form === 'array' ? IN_ARRAY : '');
      parents.push(start);
    } else if (form === 'close') {
      path.pop();
      parents.pop();
    } else {
      const value = tokens.value();
      if (form === 'name' && path.length > 0) path[path.length - 1] = plainName(value);
      yield { path, value, form, start, end, parent: parents.at(-1) ?? 0 };
    }
  }
}
