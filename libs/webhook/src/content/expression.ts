import { Environment, type ASTNode } from '@marcbachmann/cel-js';
import type { Envelope } from '#contracts';

/** In CEL `type` is taken, so the envelope's field goes by a name of the same length, which keeps positions right. */
const TYPE = '_typ';
const LOOPS = new Set(['all', 'exists', 'exists_one', 'filter']);
/** With these, a short expression can double a value until memory runs out. */
const MULTIPLIERS = new Set(['map', 'bind']);
const DEEPEST_LOOP = 2;

const environment = new Environment({
  homogeneousAggregateLiterals: false,
  enableOptionalTypes: true,
  limits: { maxDepth: 100, maxListElements: 200 },
})
  .registerVariable('id', 'string')
  .registerVariable(TYPE, 'string')
  .registerVariable('schema_version', 'int')
  .registerVariable('store_id', 'string')
  .registerVariable('account_id', 'string')
  .registerVariable('created_at', 'string')
  .registerVariable('data', 'dyn');

export interface Expression {
  /** The CEL type of its value; `dyn` where that depends on the event. */
  type: string;
  evaluate(envelope: Envelope): unknown;
}

/** The library's messages quote the expression over several lines; its summary is the cause alone. */
export const summaryOf = (error: unknown): string =>
  (error as { summary?: string }).summary ?? (error as Error).message;

function childrenOf(node: ASTNode): ASTNode[] {
  if (node.op === 'value') return [];
  return [node.args as unknown].flat(3).filter((arg): arg is ASTNode => typeof arg === 'object' && arg !== null);
}

/** Refuses what could cost too much, and gives the positions of the name `type`. */
function inspect(node: ASTNode, loops = 0): number[] {
  if (node.op === 'id') return node.args === 'type' ? [node.start] : [];
  if (node.op !== 'rcall') return childrenOf(node).flatMap((child) => inspect(child, loops));
  const [name, receiver, args] = node.args;
  if (MULTIPLIERS.has(name)) throw new Error(`${name}() is not available; use exists(), all() or filter()`);
  const inner = loops + Number(LOOPS.has(name));
  if (inner > DEEPEST_LOOP) throw new Error(`loops may be nested at most ${DEEPEST_LOOP} deep`);
  return [...inspect(receiver, loops), ...args.flatMap((arg) => inspect(arg, inner))];
}

/** Compiles CEL over the envelope's fields. Throws if it does not parse or its types do not fit. */
export function compileExpression(text: string): Expression {
  const renamed = inspect(environment.parse(text).ast).reduce(
    (source, at) => source.slice(0, at) + TYPE + source.slice(at + TYPE.length),
    text,
  );
  const run = environment.parse(renamed);
  const { error, type } = run.check();
  if (error) throw error;
  return {
    type: type ?? 'dyn',
    evaluate: (envelope): unknown =>
      run({ account_id: '', ...envelope, [TYPE]: envelope.type, schema_version: BigInt(envelope.schema_version) }),
  };
}
