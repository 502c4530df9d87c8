// Turns a parsed template into one function, which renders synchronously and pays for each thing that it does.
import { AssignTag, CaptureTag, CaseTag, CycleTag, EchoTag, ForTag, IfTag, LiquidTag, Output } from 'liquidjs';
import { RawTag, TypeGuards, UnlessTag, type Tag, type Token } from 'liquidjs';
import { spend } from '../budget.js';
import {
  captureAt,
  captureIn,
  compileFiltered,
  compileToken,
  equality,
  negation,
  type Evaluate,
  type Filtered,
} from './expressions.js';
import { Capture, type Run } from './formats/writer.js';
import { compileLoop } from './loops.js';
import type { Node } from './parser.js';
import { LocatedError, type Names } from './scope.js';
import { isTruthy, spendOnLookUp, textOf } from './values.js';

const DEEPEST = 50;

/** The members that liquidjs declares private. It is pinned, so they stay. */
interface Internals {
  key: string;
  variable: string;
  value?: Filtered;
  candidates: (Filtered & Token)[];
  group?: Token;
}
const inside = (tag: Tag) => tag as unknown as Internals;

/** The text of a node that is nothing else. */
export function literalOf(node: Node): string | undefined {
  if (TypeGuards.isHTMLToken(node.token)) return node.token.getContent();
  return node instanceof RawTag ? node.render() : undefined;
}

export const outputOf = (node: Node): Filtered | undefined =>
  node instanceof Output ? node.value : node instanceof EchoTag ? inside(node).value : undefined;

const NOTHING: Run = () => undefined;

export class Compiler {
  /** The template's own text. */
  readonly literals: string[] = [];
  private depth = 0;

  constructor(private readonly names: Names) {}

  block(nodes: Node[] = []): Run {
    if (++this.depth > DEEPEST) throw new LocatedError(`tags are nested deeper than ${DEEPEST}`, nodes[0]?.token);
    const steps = nodes.map((node) => ({ token: node.token, run: this.node(node) }));
    this.depth--;
    return (scope, sink) => {
      spend(1 + steps.length);
      for (const { token, run } of steps) {
        scope.token = token;
        run(scope, sink);
        if (scope.jump) return;
      }
    };
  }

  private node(node: Node): Run {
    const text = literalOf(node);
    if (text !== undefined) {
      this.literals.push(text);
      return (_, sink) => sink.text(text);
    }
    const output = outputOf(node);
    if (output) {
      const evaluate = compileFiltered(output, this.names);
      return (scope, sink) => sink.value(evaluate(scope));
    }
    if (node instanceof IfTag || node instanceof UnlessTag) return this.branches(node);
    if (node instanceof CaseTag) return this.cases(node);
    if (node instanceof ForTag) return this.loop(node);
    if (node instanceof LiquidTag) return this.block(node.templates);
    if (node instanceof AssignTag) return this.assignment(inside(node));
    if (node instanceof CaptureTag) return this.capture(node);
    if (node instanceof CycleTag) return this.cycle(inside(node));
    return this.simpleTag(node as Tag);
  }

  private branches(tag: IfTag | UnlessTag): Run {
    const branches = tag.branches.map(({ value, templates }, place) => {
      const test = compileFiltered(value, this.names);
      return { test: tag instanceof UnlessTag && place === 0 ? negation(test) : test, run: this.block(templates) };
    });
    const otherwise = this.block(tag.elseTemplates);
    return (scope, sink) => {
      spend(branches.length);
      (branches.find(({ test }) => isTruthy(test(scope)))?.run ?? otherwise)(scope, sink);
    };
  }

  /** As in Liquid, every `when` that matches is rendered. */
  private cases(tag: CaseTag): Run {
    const evaluate = compileFiltered(tag.value, this.names);
    const slot = this.names.define(`case ${tag.token.begin}`);
    const subject: Evaluate = (scope) => scope.values[slot];
    const branches = tag.branches.map(({ values, templates }) => ({
      tests: values.map((value) => equality(subject, compileToken(value, this.names))),
      run: this.block(templates),
    }));
    const otherwise = this.block(tag.elseTemplates);
    const steps = branches.reduce((sum, { tests }) => sum + 1 + tests.length, 0);
    return (scope, sink) => {
      spend(steps);
      scope.values[slot] = evaluate(scope);
      const matching = branches.filter(({ tests }) => tests.some((test) => test(scope)));
      if (matching.length === 0) otherwise(scope, sink);
      for (const { run } of matching) if (!scope.jump) run(scope, sink);
    };
  }

  private loop(tag: ForTag): Run {
    if (captureAt(tag.collection, this.names)) this.names.captures.set(tag.variable, 'filtered');
    return compileLoop(tag, this.names, this.block(tag.templates), this.block(tag.elseTemplates));
  }

  private assignment({ key, value }: Internals): Run {
    const [evaluate, slot] = [compileFiltered(value!, this.names), this.names.define(key)];
    const state = captureIn(value!, this.names);
    if (state) this.names.captures.set(key, state);
    return (scope) => {
      scope.values[slot] = evaluate(scope);
    };
  }

  private capture({ variable, templates }: CaptureTag): Run {
    const [run, slot] = [this.block(templates), this.names.define(variable)];
    this.names.captures.set(variable, 'whole');
    return (scope) => {
      const capture = new Capture();
      run(scope, capture);
      scope.values[slot] = capture.result;
    };
  }

  private cycle({ group, candidates }: Internals): Run {
    const written = candidates.map((token) => token.getText()).join();
    const groupOf = group ? compileToken(group, this.names) : () => written;
    const choices = candidates.map((candidate) => compileFiltered(candidate, this.names));
    return (scope, sink) => {
      const key = `cycle ${textOf(groupOf(scope))}`;
      spendOnLookUp(key, scope.counters.size);
      const turn = scope.counters.get(key) ?? 0;
      scope.counters.set(key, turn + 1);
      sink.value(choices[turn % choices.length]!(scope));
    };
  }

  private simpleTag(tag: Tag): Run {
    const { name } = tag;
    if (name === 'break' || name === 'continue')
      return (scope) => {
        scope.jump = name;
      };
    // What is left is a comment, or an `echo` of nothing.
    if (name !== 'increment' && name !== 'decrement') return NOTHING;
    const { variable } = inside(tag);
    return ({ counters }, sink) => {
      const before = counters.get(variable) ?? 0;
      const after = name === 'increment' ? before + 1 : before - 1;
      counters.set(variable, after);
      sink.value(Math.min(before, after));
    };
  }
}
