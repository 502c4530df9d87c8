import { Group, Stack, Switch, Text } from '@mantine/core';
import { useMemo, useState } from 'react';
import { Copy } from './copy.js';
import { indented, jsonFault } from './json-tokens.js';

/** Beyond this many, colouring each token would make the page slow. */
const COLOURED_TOKENS = 20_000;

function layOut(text: string) {
  if (jsonFault(text)) return undefined;
  const tokens = indented(text);
  if (tokens.length > COLOURED_TOKENS) return tokens.map(({ text }) => text).join('');
  return tokens.map(({ text, kind }, index) =>
    kind ? (
      <span key={index} className={kind}>
        {text}
      </span>
    ) : (
      text
    ),
  );
}

/** A body. JSON is indented unless the reader asks for the raw text, which is also what is copied. */
export function CodeView({ label, text }: { label: string; text: string }) {
  const [isRaw, setRaw] = useState(false);
  const laidOut = useMemo(() => layOut(text), [text]);
  return (
    <Stack gap={6} role="group" aria-label={label}>
      <Group gap="xs">
        <Text size="xs" c="dimmed" fw={600} mr="auto">
          {label}
        </Text>
        {laidOut && <Switch size="xs" label="Raw" checked={isRaw} onChange={({ target }) => setRaw(target.checked)} />}
        <Copy text={text} name={label.toLowerCase()} />
      </Group>
      <pre className="code sunken" tabIndex={0}>
        {isRaw ? text : (laidOut ?? text)}
      </pre>
    </Stack>
  );
}
