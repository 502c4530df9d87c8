// The way into all that needs liquidjs. Import it only when a template is used.
import { readEnvelope, type EndpointTemplate } from '#contracts';
import { BUDGET_STEPS, OverBudgetError, withinBudget } from '../budget.js';
import { TemplateError } from './errors.js';
import { formatFor } from './formats/index.js';
import { checkSize, type Format, type Run } from './formats/writer.js';
import { openingOf, outlineFault } from './outlines.js';
import { parse, type Node } from './parser.js';
import { readJson } from './read-json.js';
import { ENVELOPE_FIELDS, LocatedError, Names, type Scope } from './scope.js';
import { Compiler } from './tags.js';

interface Compiled {
  run: Run;
  format: Format;
}

const compiled = new WeakMap<EndpointTemplate, Compiled>();

function compile(contentType: string, nodes: Node[]): Compiled {
  const names = new Names();
  const compiler = new Compiler(names);
  const run = compiler.block(nodes);
  names.check();
  return { run, format: formatFor(contentType, compiler.literals, openingOf(nodes)) };
}

function compiledOf(template: EndpointTemplate): Compiled {
  let found = compiled.get(template);
  if (!found) {
    found = compile(template.content_type, parse(template.body));
    compiled.set(template, found);
  }
  return found;
}

const causeOf = (error: unknown): string =>
  (error as Error).message.replace(/Maximum call stack.*/, 'it is nested too deeply');

/** Why a template could serve no event. */
export function faultOf({ content_type, body }: EndpointTemplate): string | undefined {
  try {
    const nodes = parse(body);
    return outlineFault(body, nodes, compile(content_type, nodes).format);
  } catch (error) {
    return causeOf(error);
  }
}

function renderIn(scope: Scope, template: EndpointTemplate, envelope: Buffer): Buffer {
  const { run, format } = compiledOf(template);
  const { head, data } = readEnvelope(envelope);
  scope.values = ENVELOPE_FIELDS.map((name) => (name === 'data' ? readJson(data.toString().trim()) : head[name]));
  const writer = format.writer();
  run(scope, writer);
  scope.token = undefined;
  const body = Buffer.from(writer.finish());
  checkSize(body.length);
  return body;
}

/** Throws a {@link TemplateError}. Given fewer steps than the whole budget, it throws an {@link OverBudgetError} past them. */
export function render(template: EndpointTemplate, envelope: Buffer, steps = BUDGET_STEPS): Buffer {
  const scope: Scope = { values: [], counters: new Map(), jump: undefined, token: undefined };
  try {
    return withinBudget(() => renderIn(scope, template, envelope), steps);
  } catch (error) {
    if (error instanceof TemplateError || (error instanceof OverBudgetError && steps < BUDGET_STEPS)) throw error;
    throw new TemplateError(new LocatedError(causeOf(error), scope.token).message);
  }
}

export const join = (template: EndpointTemplate, bodies: readonly Buffer[]): Buffer =>
  Buffer.from(compiledOf(template).format.join(bodies.map(String)));
