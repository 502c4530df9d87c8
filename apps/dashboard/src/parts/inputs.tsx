import { ActionIcon, Button, Group, Input, NativeSelect, Stack, Textarea, TextInput } from '@mantine/core';
import type { NativeSelectProps, TextareaProps, TextInputProps } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { IconPlus, IconX } from '@tabler/icons-react';
import { useState, type SyntheticEvent } from 'react';
import { badInput } from '../api/client.js';
import { MASK } from './edits.js';
import { jsonFault } from './json-tokens.js';
import { choices } from './words.js';

/** What a group of fields needs of its form. */
export type Inputs = { getInputProps: (path: string) => ReturnType<UseFormReturnType<object>['getInputProps']> };

export const Choice = ({ labels, ...field }: NativeSelectProps & { labels: Record<string, string> }) => (
  <NativeSelect data={choices(labels)} {...field} />
);

/** A mask stays selected as a whole, so that what is typed or pasted replaces it and is not added to it. */
function useWholeMask<Field extends { value?: unknown }>(field: Field) {
  // Only a mask that the input began with, since a typed secret may start with asterisks too.
  const [beganMasked] = useState(field.value === MASK);
  const onSelect = ({ currentTarget: input }: SyntheticEvent<HTMLInputElement | HTMLTextAreaElement>) => {
    if (beganMasked && input.value === MASK) input.select();
  };
  return { ...field, onSelect };
}

/** A text input, whose value `amountOf` reads. A number input would take the comma of `1,000` for a decimal point. */
export const AmountInput = (field: TextInputProps) => <TextInput inputMode="decimal" autoComplete="off" {...field} />;

/** For a value that is shown as a mask once it is stored. */
export const MaskedInput = (field: TextInputProps) => <TextInput autoComplete="off" {...useWholeMask(field)} />;

/** For another system's credential, which a password manager must not fill with ours. */
export const SecretInput = (field: TextInputProps) => (
  <MaskedInput type="password" autoComplete="new-password" {...field} />
);

export const CodeInput = (field: TextareaProps) => (
  <Textarea
    autosize
    minRows={2}
    maxRows={16}
    spellCheck={false}
    classNames={{ input: 'mono' }}
    {...useWholeMask(field)}
  />
);

/** The text of a JSON object whose members are JSON text already, so that their numbers are not rounded on the way. */
export function jsonOf(members: Record<string, string>): string {
  const given = Object.entries(members).filter(([, text]) => text.trim() !== '');
  for (const [name, text] of given) {
    const fault = jsonFault(text);
    if (fault) throw badInput(name, `is not JSON: ${fault}`);
  }
  return `{${given.map(([name, text]) => `"${name}":${text}`).join()}}`;
}

export type Pair = [name: string, value: string];

export function recordOf<Value>(field: string, pairs: Pair[], read: (text: string) => Value): Record<string, Value> {
  const filled = pairs
    .filter((pair) => pair.join('').trim())
    .map(([name, value]) => [name.trim(), read(value.trim())] as const);
  const repeated = filled.find(([name], index) => filled.findIndex(([other]) => other === name) < index);
  if (repeated) throw badInput(field, `has "${repeated[0]}" twice`);
  return Object.fromEntries(filled);
}

interface PairsProps {
  label: string;
  description: string;
  columns: Pair;
  add: string;
  value?: Pair[];
  error?: string;
  onChange: (pairs: Pair[]) => void;
}

export const PairsInput = ({ label, description, columns, add, value = [], error, onChange }: PairsProps) => (
  <Input.Wrapper label={label} labelElement="div" description={description} error={error}>
    <Stack gap="xs" my={4} align="flex-start">
      {value.map((pair, row) => (
        <Group key={row} gap="xs" wrap="nowrap" w="100%">
          {columns.map((column, side) => (
            <MaskedInput
              key={column}
              flex={1}
              aria-label={column}
              placeholder={column}
              value={pair[side]}
              onChange={({ target }) => onChange(value.with(row, pair.with(side, target.value) as Pair))}
            />
          ))}
          <ActionIcon
            variant="subtle"
            color="gray"
            aria-label={`Remove ${pair[0]}`}
            onClick={() => onChange(value.toSpliced(row, 1))}
          >
            <IconX size={16} />
          </ActionIcon>
        </Group>
      ))}
      <Button
        size="xs"
        variant="default"
        leftSection={<IconPlus size={14} />}
        onClick={() => onChange([...value, ['', '']])}
      >
        {add}
      </Button>
    </Stack>
  </Input.Wrapper>
);
