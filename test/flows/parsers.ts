import { execute, program } from '../rig/index.js';

const SCRIPT = `
import csv, io, json, sys, urllib.parse, xml.etree.ElementTree as tree

def element(node):
    return {'tag': node.tag, 'text': node.text or '', **node.attrib, 'children': [element(child) for child in node]}

PARSERS = {
    'json': lambda text: json.loads(text, parse_int=lambda n: {'number': n}, parse_float=lambda n: {'number': n}),
    'xml': lambda text: element(tree.fromstring(text.encode())),
    'csv': lambda text: list(csv.reader(io.StringIO(text, newline=''), strict=True)),
    'csv;': lambda text: list(csv.reader(io.StringIO(text, newline=''), strict=True, delimiter=';')),
    'form': lambda text: urllib.parse.parse_qsl(text, keep_blank_values=True, strict_parsing=True, errors='strict'),
}
print(json.dumps([PARSERS[format](text) for format, text in json.loads(sys.stdin.buffer.read())]))
`;

/** Reads texts with Python's own parsers. A number in JSON becomes `{ number: '19.90' }`, as it was written. */
export async function parseAll(texts: [format: 'json' | 'xml' | 'csv' | 'csv;' | 'form', text: string][]) {
  const { code, stdout, stderr } = await execute(await program('python3'), ['-c', SCRIPT], {
    input: JSON.stringify(texts),
  });
  if (code !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}
