import type { Schemas } from '#client';
import { fieldNameOf, MASK } from '#contracts';
import { counted } from '../client/output.js';

type Outcome = Schemas['AppliedConfiguration'];
type Change = Outcome['changes'][number];
type Field = Change['fields'][number];

const MASKED = JSON.stringify(MASK);
const SIGNS = { create: '+', update: '~', delete: '-' };
const UNLISTED_NAMES = 10;

/** The API masks what it takes for secret. Whatever else came from the environment is told as the file has it. */
export function withoutEnvironment(outcome: Outcome, references: Map<string, string>): Outcome {
  const holders = new Set(
    [...references.keys()].flatMap((field) => [...field.matchAll(/[.[]/g)].map(({ index }) => field.slice(0, index))),
  );
  const hidden = ({ kind, index }: Change, field: Field): Field => {
    const name = fieldNameOf([kind, index!, ...field.path]);
    const written = references.get(name);
    if (written === undefined && !holders.has(name)) return field;
    return {
      path: field.path,
      from: field.from && MASKED,
      to: written === undefined ? MASKED : JSON.stringify(written),
    };
  };
  const changes = outcome.changes.map((change) => ({
    ...change,
    fields: change.fields.map((field) => hidden(change, field)),
  }));
  return { ...outcome, changes };
}

const linesIn = (json: string | null): string[] =>
  json?.startsWith('"') ? (JSON.parse(json) as string).replace(/\n$/, '').split('\n') : [];

/** Of a text with several lines, such as a template, only those from its first to its last change are shown. */
function fieldLines(action: Change['action'], { path, from, to }: Field): string[] {
  const [before, after] = [linesIn(from), linesIn(to)];
  const hasLines = before.length > 1 || after.length > 1;
  for (const end of [0, -1])
    while (before.length > 0 && before.at(end) === after.at(end))
      for (const lines of [before, after]) lines.splice(end, 1);
  const changed = [...before.map((line) => `  - ${line}`), ...after.map((line) => `  + ${line}`)];
  if (hasLines && changed.length > 0) return [`${fieldNameOf(path)}:`, ...changed];
  if (action === 'create') return [`${fieldNameOf(path)}: ${to}`];
  return [
    `${fieldNameOf(path)}: ${from ?? 'none'} -> ${to ?? 'none'}${from === to ? ' (a secret in it has changed)' : ''}`,
  ];
}

const titleOf = ({ kind, name }: Pick<Change, 'kind' | 'name'>) => `${kind.replace(/s$/, '')} ${name}`;

export function differenceLines({ changes, unchanged, unlisted, dry_run }: Outcome): string[] {
  const lines = changes.flatMap((change) => [
    `${SIGNS[change.action]} ${titleOf(change)}${change.id && change.id !== change.name ? ` (${change.id})` : ''}`,
    ...change.fields.flatMap((field) => fieldLines(change.action, field)).map((line) => `    ${line}`),
  ]);
  if (unlisted.length > 0) {
    const names = unlisted.slice(0, UNLISTED_NAMES).map(titleOf).join(', ');
    const more = unlisted.length > UNLISTED_NAMES ? ` and ${unlisted.length - UNLISTED_NAMES} more` : '';
    lines.push(`Not in the file, and kept without --delete: ${names}${more}.`);
  }
  if (changes.length === 0) return [...lines, `No changes: ${counted(unchanged, 'entry', 'entries')} as in the file.`];
  const [made, changed, deleted] = Object.keys(SIGNS).map(
    (sign) => changes.filter(({ action }) => action === sign).length,
  );
  return [
    ...lines,
    dry_run
      ? `Dry run: ${made} to create, ${changed} to change, ${deleted} to delete, ${unchanged} unchanged.`
      : `${made} created, ${changed} changed, ${deleted} deleted, ${unchanged} unchanged.`,
  ];
}
