// Edits named fields in JSON text. Every byte that an edit does not concern stays as it was written.
import { elementsAt, membersAt, valueAt } from '#contracts';

type Member = ReturnType<typeof membersAt>[number];
type Edit = (object: string, name: string) => string;

const stepsOf = (path: string): string[] =>
  path
    .trim()
    .replace(/\[\*?\]/g, '')
    .split('.');

export function pathFault(path: string): string | undefined {
  const [root, ...steps] = stepsOf(path);
  if (root!.toLowerCase() !== 'data' || steps.length === 0 || steps.includes(''))
    return `"${path}" must be a path from the envelope's data, such as "data.object.customer.email"`;
  return steps.some((step) => /[[\]]/.test(step))
    ? `"${path}" cannot pick one element: a path applies to every element of a list`
    : undefined;
}

const isNamed = ({ name }: Member, step: string): boolean => step === '*' || name.toLowerCase() === step.toLowerCase();

function rewrite(text: string, spans: { start: number; end: number }[], change: (old: string) => string): string {
  let result = '';
  let at = 0;
  for (const { start, end } of spans) {
    result += text.slice(at, start) + change(text.slice(start, end));
    at = end;
  }
  return result + text.slice(at);
}

/** Applies an edit to each object that holds the path's last step. Lists on the way are passed through. */
function descend(text: string, steps: string[], edit: Edit): string {
  const opening = text.trimStart()[0];
  if (opening === '[') return rewrite(text, elementsAt(text), (element) => descend(element, steps, edit));
  if (opening !== '{') return text;
  const [step, ...rest] = steps as [string, ...string[]];
  if (rest.length === 0) return edit(text, step);
  const values = membersAt(text).flatMap((member) => (isNamed(member, step) ? member.value : []));
  return rewrite(text, values, (value) => descend(value, rest, edit));
}

const editAt = (data: string, path: string, edit: Edit): string => descend(data, stepsOf(path).slice(1), edit);

export const removeField = (data: string, path: string): string =>
  editAt(data, path, (object, name) => {
    const members = membersAt(object);
    if (members.length === 0) return object;
    let kept = '';
    members.forEach((member, place) => {
      // Each member but the first brings the comma and spacing that stood before it.
      if (!isNamed(member, name))
        kept += object.slice(kept ? members[place - 1]!.value.end : member.nameStart, member.value.end);
    });
    return object.slice(0, members[0]!.nameStart) + kept + object.slice(members.at(-1)!.value.end);
  });

export const renameField = (data: string, path: string, to: string): string =>
  editAt(data, path, (object, name) => {
    const names = membersAt(object)
      .filter((member) => isNamed(member, name))
      .map(({ nameStart }) => nameAt(object, nameStart));
    return rewrite(object, names, () => JSON.stringify(to));
  });

function nameAt(object: string, start: number): { start: number; end: number } {
  const name = /"(?:[^"\\]|\\.)*"/y;
  name.lastIndex = start;
  name.test(object);
  return { start, end: name.lastIndex };
}

/** `value` is JSON text. A field that was not there goes last. */
export const setField = (data: string, path: string, value: string): string =>
  editAt(data, path, (object, name) => {
    const members = membersAt(object);
    const values = members.flatMap((member) => (isNamed(member, name) ? member.value : []));
    if (values.length > 0) return rewrite(object, values, () => value);
    const end = members.at(-1)?.value.end ?? valueAt(object).end - 1;
    return `${object.slice(0, end)}${members.length > 0 ? ',' : ''}${JSON.stringify(name)}:${value}${object.slice(end)}`;
  });
