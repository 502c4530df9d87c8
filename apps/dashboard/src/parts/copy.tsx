import { ActionIcon, Group } from '@mantine/core';
import { useClipboard } from '@mantine/hooks';
import { IconCheck, IconCopy } from '@tabler/icons-react';

/** Browsers give the clipboard only to HTTPS and localhost. */
export function Copy({ text, name }: { text: string; name: string }) {
  const { copy, copied } = useClipboard();
  if (!isSecureContext) return null;
  return (
    <ActionIcon
      variant="subtle"
      color={copied ? 'teal' : 'gray'}
      size="sm"
      aria-label={`Copy ${name}`}
      onClick={() => copy(text)}
    >
      {copied ? <IconCheck size={15} /> : <IconCopy size={15} />}
    </ActionIcon>
  );
}

export const Copyable = ({ text, name }: { text: string; name: string }) => (
  <Group gap={4} wrap="nowrap" align="flex-start">
    <span className="mono" style={{ userSelect: 'all' }}>
      {text}
    </span>
    <Copy text={text} name={name} />
  </Group>
);
