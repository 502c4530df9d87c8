// Tells whether a template is malformed for every event. No value can change a result's structure, so no event is needed.
import { CaptureTag, CaseTag, ForTag, IfTag, LiquidTag, UnlessTag, type Tag } from 'liquidjs';
import { OverBudgetError, spend, withinBudget } from '../budget.js';
import type { Format } from './formats/writer.js';
import type { Node } from './parser.js';
import { literalOf, outputOf } from './tags.js';

/** One way through a template: its text, with null for each value. */
type Outline = (string | null)[];

const MOST_OUTLINES = 64;
const MOST_STEPS = 100_000;
/** A word fits wherever a value can stand, except inside a number. */
const STAND_INS = ['a', 1];

/** The template has too many ways, or text that only a rendering can follow. */
class Unforeseeable extends Error {}

const choicesIn = (blocks: (Node[] | undefined)[]): Outline[] => blocks.flatMap((nodes = []) => outlinesOf(nodes));

const writesValue = (node: Node): boolean =>
  outputOf(node) !== undefined || ['cycle', 'increment', 'decrement'].includes((node as Tag).name);

/** The blocks that a tag chooses from. */
function blocksOf(node: Node): (Node[] | undefined)[] {
  if (node instanceof IfTag || node instanceof UnlessTag || node instanceof CaseTag)
    return [...node.branches.map(({ templates }) => templates), node.elseTemplates];
  if (node instanceof ForTag) return [node.templates, node.elseTemplates];
  return node instanceof LiquidTag ? [node.templates] : [];
}

/** Whether it writes white space at most. */
const isSilent = (node: Node): boolean =>
  !literalOf(node)?.trim() && !writesValue(node) && blocksOf(node).every((nodes = []) => nodes.every(isSilent));

/** The text before the first output that depends on the event. */
export function openingOf(nodes: Node[]): string {
  const end = nodes.findIndex((node) => literalOf(node) === undefined && !isSilent(node));
  return nodes.slice(0, Math.max(0, end)).map(literalOf).join('');
}

function outlinesOfNode(node: Node): Outline[] {
  const text = literalOf(node);
  if (text !== undefined) return [[text]];
  const blocks = blocksOf(node);
  if (blocks.length > 0) return choicesIn(blocks);
  const { name } = node as Tag;
  if (node instanceof CaptureTag || name === 'break' || name === 'continue') throw new Unforeseeable();
  return [writesValue(node) ? [null] : []];
}

function outlinesOf(nodes: Node[]): Outline[] {
  let outlines: Outline[] = [[]];
  for (const node of nodes) {
    const ends = outlinesOfNode(node);
    if (outlines.length * ends.length > MOST_OUTLINES) throw new Unforeseeable();
    spend(outlines.length * ends.length);
    if (ends.length > 1) outlines = outlines.flatMap((start) => ends.map((end) => start.concat(end)));
    else for (const outline of outlines) outline.push(...ends[0]!);
  }
  return outlines;
}

function faultOf(format: Format, outline: Outline, standIn: string | number): string | undefined {
  spend(outline.length);
  const writer = format.writer();
  try {
    for (const part of outline)
      if (part === null) writer.value(standIn);
      else writer.text(part);
    writer.finish();
    return undefined;
  } catch (error) {
    if (error instanceof OverBudgetError) throw error;
    // The position is one among stand-ins, and would mislead.
    return (error as Error).message.replace(/ at position \d+/, '');
  }
}

function commonFault(format: Format, outlines: Outline[]): string | undefined {
  const isMalformed = (outline: Outline) => STAND_INS.every((standIn) => faultOf(format, outline, standIn));
  return outlines.every(isMalformed) ? `for every event, ${faultOf(format, outlines[0]!, STAND_INS[0]!)}` : undefined;
}

export function outlineFault(body: string, nodes: Node[], format: Format): string | undefined {
  if (/\|\s*raw\b/.test(body)) return undefined;
  try {
    return withinBudget(() => commonFault(format, outlinesOf(nodes)), MOST_STEPS);
  } catch (error) {
    if (error instanceof Unforeseeable || error instanceof OverBudgetError) return undefined;
    throw error;
  }
}
