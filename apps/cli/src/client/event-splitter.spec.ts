import { EventSplitter } from './event-splitter.js';

function split(input: string | Buffer, chunkBytes = Infinity) {
  const bytes = Buffer.from(input);
  const splitter = new EventSplitter();
  const events = [];
  for (let at = 0; at < bytes.length; at += chunkBytes)
    events.push(...splitter.push(bytes.subarray(at, at + chunkBytes)));
  splitter.end();
  return events;
}

test.each([1, 2, 7, Infinity])('chunks of %d bytes give the same events', (chunkBytes) => {
  const [first, second] = ['{"a":"}\\"{ 🛒\\\\","n":19.90}', '{\r\n "b": [{}]\r\n}'];
  expect(split(`\ufeff[${first},\r\n\r\n${second}]\n${first}`, chunkBytes)).toEqual([
    { text: first, line: 1 },
    { text: second, line: 3 },
    { text: first, line: 6 },
  ]);
});

test.each([
  ['{}\n{"a":1\n{}\n', 'Line 2: the event that starts here is never closed'],
  ['{}\n{"a":"b}\n{}\n', 'Line 2: a string is not closed'],
  ['{}\n{\n"a":1,\n}', 'Line 4: not JSON'],
  ['[{},\n{}', 'Line 1: the array that starts here is never closed'],
  ['{}\ntype,data', 'Line 2: an event must be a JSON object'],
  [Buffer.from('{}\n{"a":"é"}', 'latin1'), 'Line 2: the event is not in UTF-8'],
])('%j is refused with its line', (input, message) => expect(() => split(input)).toThrow(message));
