// Edits named fields in JSON text. Every byte that an edit does not concern stays as it was written.
import { elementsAt, membersAt, valueAt } from '#contracts';
import { spend } from './budget.js';

type Member = ReturnType<typeof membersAt>[number];
/** The names along a path, in lower case. */
type Segments = string[];
type Edit = (object: string, names: string[]) => string;

/** How many characters a step of the budget pays for. Each level of a path reads its part of the text again. */
const READ_PER_STEP = 128;
const WRITTEN_PER_STEP = 8;

const segmentsOf = (path: string): string[] =>
  path
    .trim()
    .replace(/\[\*?\]/g, '')
    .split('.');

export function pathFault(path: string): string | undefined {
  const [root, ...segments] = segmentsOf(path);
  if (root!.toLowerCase() !== 'data' || segments.length === 0 || segments.includes(''))
    return `"${path}" must be a path from the envelope's data, such as "data.object.customer.email"`;
  return segments.some((segment) => /[[\]]/.test(segment))
    ? `"${path}" cannot pick one element: a path applies to every element of a list`
    : undefined;
}

const isNamed = ({ name }: Member, names: string[]): boolean =>
  names.includes(name.toLowerCase()) || names.includes('*');

function rewrite<Span extends { start: number; end: number }>(
  text: string,
  spans: Span[],
  change: (old: string, span: Span) => string,
): string {
  let result = '';
  let at = 0;
  for (const span of spans) {
    result += text.slice(at, span.start) + change(text.slice(span.start, span.end), span);
    at = span.end;
  }
  return result + text.slice(at);
}

/** Applies an edit to each object that holds the last segment of a path. Lists on the way are passed through. */
function descend(text: string, paths: Segments[], edit: Edit): string {
  const opening = text.trimStart()[0];
  if (opening !== '[' && opening !== '{') return text;
  spend(1 + text.length / READ_PER_STEP);
  if (opening === '[') return rewrite(text, elementsAt(text), (element) => descend(element, paths, edit));

  const names = paths.filter((segments) => segments.length === 1).map(([name]) => name!);
  const longer = paths.filter((segments) => segments.length > 1);
  const object = names.length > 0 ? edit(text, names) : text;
  if (longer.length === 0) return object;
  const inner = membersAt(object).flatMap((member) => {
    const rest = longer.filter(([segment]) => isNamed(member, [segment!])).map((segments) => segments.slice(1));
    return rest.length > 0 ? { ...member.value, rest } : [];
  });
  return rewrite(object, inner, (value, { rest }) => descend(value, rest, edit));
}

function editAt(data: string, paths: readonly string[], edit: Edit): string {
  const segments = paths.map((path) => segmentsOf(path.toLowerCase()).slice(1));
  return segments.length > 0 ? descend(data, segments, edit) : data;
}

/** Pays for text that an edit adds, which a path through a long list multiplies. */
function written(text: string): string {
  spend(text.length / WRITTEN_PER_STEP);
  return text;
}

/** Any number of paths take one pass over the text. */
export const removeFields = (data: string, paths: readonly string[]): string =>
  editAt(data, paths, (object, names) => {
    const members = membersAt(object);
    if (members.length === 0) return object;
    let kept = '';
    members.forEach((member, place) => {
      // Each member but the first brings the comma and spacing that stood before it.
      if (!isNamed(member, names))
        kept += object.slice(kept ? members[place - 1]!.value.end : member.nameStart, member.value.end);
    });
    return object.slice(0, members[0]!.nameStart) + kept + object.slice(members.at(-1)!.value.end);
  });

export const renameField = (data: string, path: string, to: string): string =>
  editAt(data, [path], (object, names) => {
    const spans = membersAt(object)
      .filter((member) => isNamed(member, names))
      .map(({ nameStart }) => nameAt(object, nameStart));
    return rewrite(object, spans, () => written(JSON.stringify(to)));
  });

function nameAt(object: string, start: number): { start: number; end: number } {
  const name = /"(?:[^"\\]|\\.)*"/y;
  name.lastIndex = start;
  name.test(object);
  return { start, end: name.lastIndex };
}

/** `value` is JSON text. A field that was not there goes last. */
export const setField = (data: string, path: string, value: string): string =>
  editAt(data, [path], (object, names) => {
    const members = membersAt(object);
    const values = members.flatMap((member) => (isNamed(member, names) ? member.value : []));
    if (values.length > 0) return rewrite(object, values, () => written(value));
    const end = members.at(-1)?.value.end ?? valueAt(object).end - 1;
    const added = written(`${JSON.stringify(segmentsOf(path).at(-1))}:${value}`);
    return `${object.slice(0, end)}${members.length > 0 ? ',' : ''}${added}${object.slice(end)}`;
  });
