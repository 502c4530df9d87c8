// liquidjs only parses. Its renderer would round numbers and count no steps, and it alone can read files.
import { Liquid, LiquidTag, Tag, type Template } from 'liquidjs';

export type Node = Template;

class InlineComment extends Tag {
  render(): void {}
}

/** Each level of `liquid liquid …` would read the rest of its line again. */
class FlatLiquidTag extends LiquidTag {
  constructor(...args: ConstructorParameters<typeof LiquidTag>) {
    if (!args[0].getText().startsWith('{%')) throw new Error('the tag "liquid" cannot be nested');
    super(...args);
  }
}

const unavailable = (reason: string) => ({
  parse({ name }: { name: string }) {
    throw new Error(`the tag "${name}" is not available${reason}`);
  },
  render() {},
});

const liquid = new Liquid({ templates: {}, locale: 'en-US' });
for (const name of ['include', 'render', 'layout', 'block'])
  liquid.registerTag(name, unavailable(': a template reads no files'));
liquid.registerTag('tablerow', unavailable(''));
liquid.registerTag('liquid', FlatLiquidTag);
// The library checks such a comment with a pattern that is quadratic in its empty lines.
liquid.registerTag('#', InlineComment);

export function parse(body: string): Node[] {
  try {
    return liquid.parse(body);
  } catch (cause) {
    const message = (cause as Error).message.replace(/^(.{0,200}).*, line:(\d+), col:\d+$/s, 'line $2: $1');
    throw new Error(message, { cause });
  }
}
