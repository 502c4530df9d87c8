import { isNumber, LosslessNumber } from 'lossless-json';
import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit, type Document } from 'yaml';
import type { FieldFault } from '#client';
import { fieldNameOf } from '#contracts';
import { printable } from '../client/output.js';
import { SetupError } from '../setup.js';
import { expand, type Environment } from './references.js';
import { mapTexts, type Path } from './tree.js';

/** The most YAML aliases in a file: enough for each entry to merge shared settings, and too few to fill the memory. */
const MAX_ALIASES = 50_000;
const NAMED_FAULTS = 20;
/** A shorter value is no secret, and replacing it would garble a message. */
const SHORTEST_HIDDEN = 4;

/** YAML has more ways to write a number than JSON. One such as `007`, `0x1F` or `+4930123` is more likely text. */
function exactly(value: number, source: string): LosslessNumber | string {
  if (isNumber(source)) return new LosslessNumber(source);
  return /^\+|^-?0\w/.test(source) || !Number.isFinite(value) ? source : new LosslessNumber(String(value));
}

/** A YAML file with its references filled in. It knows where each field was written, and which came from outside. */
export class ConfigurationFile {
  /** With its numbers as they were written. */
  readonly configuration: unknown;
  /** The text as it was written, of each field that holds a reference. */
  readonly references = new Map<string, string>();
  private readonly used = new Set<string>();
  private readonly lines = new LineCounter();
  private readonly document: Document;

  constructor(
    private readonly name: string,
    text: string,
    private readonly env: Environment,
  ) {
    // The parser's pretty errors quote the line, which may hold a secret.
    const options = { lineCounter: this.lines, prettyErrors: false, merge: true, resolveKnownTags: false };
    this.document = parseDocument(text.replace(/\r\n?/g, '\n'), options);
    const faults: FieldFault[] = [];
    this.configuration = mapTexts(this.parsed(), (written, path) => this.filledIn(written, path, faults));
    if (faults.length > 0) throw this.errorFor(faults);
  }

  /** Tells each fault with its line, and without any value from the environment. */
  errorFor(faults: readonly FieldFault[]): SetupError {
    const hidden = (message: string) =>
      [...this.used]
        .filter((name) => this.env[name]!.trim().length >= SHORTEST_HIDDEN)
        .reduce((text, name) => text.replaceAll(this.env[name]!.trim(), () => `\${${name}}`), message);
    return this.errorAt(faults.map(({ field, message }) => [this.offsetOf(field), `${field}: ${hidden(message)}`]));
  }

  private errorAt(faults: [offset: number, message: string][]): SetupError {
    const lines = faults
      .sort(([one], [other]) => one - other)
      .slice(0, NAMED_FAULTS)
      .map(([offset, message]) => {
        const { line, col } = this.lines.linePos(offset);
        return printable(`${this.name}:${line}:${col}: ${message}`);
      });
    const more = faults.length > lines.length ? [`And ${faults.length - lines.length} more.`] : [];
    return new SetupError([...lines, ...more, 'Nothing was changed.'].join('\n'));
  }

  private parsed(): object {
    const { document } = this;
    const [error] = [...document.errors, ...document.warnings];
    if (error?.code === 'MULTIPLE_DOCS') throw this.errorAt([[error.pos[0], 'a file holds only one YAML document']]);
    if (error) throw this.errorAt([[error.pos[0], error.message.replace(/: \S.*/s, '')]]);
    if (!isMap(document.contents)) throw this.errorAt([[0, 'must have lists such as "stores:" and "endpoints:"']]);

    const anchors = new Set<string | undefined>();
    visit(document, {
      Node: (role, node, ancestors) => {
        const refuse = (message: string) => this.errorAt([[node.range![0], message]]);
        if (isAlias(node)) {
          if (!anchors.has(node.source)) throw refuse('text that begins with "*" must be in quotes, or name an anchor');
          if (ancestors.some((outer) => isNode(outer) && !isAlias(outer) && outer.anchor === node.source))
            throw refuse('an alias cannot stand inside its own anchor');
          return;
        }
        anchors.add(node.anchor);
        if (!isScalar(node)) {
          if (role === 'key') throw refuse('text that begins with "{{" must be in quotes, or in a block after "|"');
        } else if (typeof node.value === 'number')
          node.value = role === 'key' ? node.source : exactly(node.value, node.source!);
      },
    });
    try {
      const sections = Object.entries(document.toJS({ maxAliasCount: MAX_ALIASES }) as object);
      return Object.fromEntries(sections.filter(([name]) => !name.startsWith('x-')));
    } catch (failure) {
      throw this.errorAt([[0, (failure as Error).message]]);
    }
  }

  private filledIn(written: string, path: Path, faults: FieldFault[]): string {
    if (!written.includes('${')) return written;
    const { value, used, faults: messages } = expand(written, this.env);
    const field = fieldNameOf(path);
    faults.push(...messages.map((message) => ({ field, message })));
    if (used.length > 0) this.references.set(field, written);
    for (const name of used) this.used.add(name);
    return value;
  }

  /** Where a field stands or, if it is missing, the nearest thing that would hold it. */
  private offsetOf(field: string): number {
    let [node, rest, offset]: [unknown, string, number] = [this.document.contents, `.${field}`, 0];
    for (;;) {
      const children: [segment: string, place: unknown, value: unknown][] = isMap(node)
        ? node.items.map(({ key, value }) => [`.${String(key)}`, key, value])
        : isSeq(node)
          ? node.items.map((item, index) => [`[${index}]`, item, item])
          : [];
      const child = children.find(
        ([segment]) => rest.startsWith(segment) && /^([.[]|$)/.test(rest.slice(segment.length)),
      );
      if (!child) return offset;
      if (isNode(child[1])) offset = child[1].range?.[0] ?? offset;
      [node, rest] = [child[2], rest.slice(child[0].length)];
    }
  }
}
