// In a file's text, `${NAME}` is a variable of the environment, and `$${` stands for `${`.

/** Dollars before a brace, with what the braces hold unless they open a Liquid tag: `${{ total }}` is a price. */
const DOLLARS = /(\$+)\{(?:([^{%}$][^{}$]*)\})?/g;
const NAME = /^[A-Za-z_]\w*$/;

export type Environment = Record<string, string | undefined>;

/** `text` with its references filled in, the variables that it used, and what is wrong with the others. */
export function expand(text: string, env: Environment) {
  const used: string[] = [];
  const faults: string[] = [];
  const value = text.replace(DOLLARS, (whole, dollars: string, name: string | undefined) => {
    const literal = '$'.repeat(Math.floor(dollars.length / 2));
    const braces = whole.slice(dollars.length);
    if (dollars.length % 2 === 0) return literal + braces;
    if (name === undefined) return `${literal}$${braces}`;
    const found = Object.hasOwn(env, name) ? env[name] : undefined;
    // The text may be a secret that was written out, so the fault does not quote it.
    if (!NAME.test(name)) faults.push('has a "${…}" that names no variable. Write "$${" for a literal "${"');
    // A CI system gives a secret that it does not have as empty text.
    else if (!found) faults.push(`needs the variable ${name}, which is ${found === '' ? 'empty' : 'not set'}`);
    else used.push(name);
    return literal + found;
  });
  return { value, used, faults };
}

/** The text that {@link expand} turns into `text`. */
export const escape = (text: string): string =>
  text.replace(/\$+(?=\{(.?))/gs, (dollars, next: string) =>
    dollars === '$' && (next === '{' || next === '%') ? dollars : dollars + dollars,
  );
