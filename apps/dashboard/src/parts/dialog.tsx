import { Alert, Button, Group, Modal, Paper, Stack, type ButtonProps } from '@mantine/core';
import type { FormErrors } from '@mantine/form';
import { useMutation } from '@tanstack/react-query';
import { useRef, useState, type ReactNode, type SyntheticEvent } from 'react';
import { flushSync } from 'react-dom';
import { ApiError } from '../api/client.js';
import { Copyable } from './copy.js';
import { withLabels } from './field-words.js';
import { Fault } from './page.js';

interface FormState {
  setErrors: (errors: FormErrors) => void;
}

/** A fault goes to the input that has the field's name, or else to that of the list or the map which holds the field. */
function errorsOf(error: Error): FormErrors {
  const faults = error instanceof ApiError ? error.faults : [];
  return Object.fromEntries(
    faults.flatMap(({ field, message }) => [field, field.split(/[.[]/)[0]!].map((name) => [name, withLabels(message)])),
  );
}

/** Runs `submit` for a form, one at a time. */
export function useSubmit<Result>(submit: () => Promise<Result>, form?: FormState) {
  // `isPending` comes only with the next render, which a second press of Enter can precede.
  const isUnderWay = useRef(false);
  const mutation = useMutation({
    mutationFn: submit,
    onMutate: () => form?.setErrors({}),
    onError: (error) => form?.setErrors(errorsOf(error)),
    onSettled: () => {
      isUnderWay.current = false;
    },
  });
  const onSubmit = (event: SyntheticEvent) => {
    event.preventDefault();
    if (isUnderWay.current) return;
    isUnderWay.current = true;
    mutation.mutate();
  };
  return { mutation, onSubmit };
}

export interface Closable {
  onClose: () => void;
}

interface DialogProps<Result> extends Closable {
  title: string;
  action: string;
  danger?: boolean;
  /** Until it can show what the action would take, a question cannot be confirmed. */
  disabled?: boolean;
  size?: string;
  form?: FormState;
  submit: () => Promise<Result>;
  /** Takes the form's place once it is done. Without this the dialog closes. */
  outcome?: (result: Result) => ReactNode;
  onDone?: (result: Result) => void;
  children: ReactNode;
}

/** A form, or with only text inside a question to confirm. */
export function Dialog<Result>(props: DialogProps<Result>) {
  const { title, action, danger, disabled, size, form, submit, outcome, onDone, onClose, children } = props;
  // Rendered at once, so that the page of a deleted record is gone before its queries are refreshed and find nothing.
  const finish = (result: Result) =>
    flushSync(() => {
      onClose();
      onDone?.(result);
    });
  const { mutation, onSubmit } = useSubmit(async () => {
    const result = await submit();
    if (!outcome) finish(result);
    return result;
  }, form);
  const close = () => (mutation.isSuccess ? finish(mutation.data) : mutation.isPending || onClose());
  return (
    <Modal opened title={title} size={size} onClose={close} closeOnClickOutside={!form}>
      {outcome && mutation.isSuccess ? (
        <Stack>
          {outcome(mutation.data)}
          <Button ml="auto" onClick={close} autoFocus>
            Done
          </Button>
        </Stack>
      ) : (
        <form onSubmit={onSubmit}>
          <Stack>
            {children}
            <Stack pos="sticky" bottom={0} py="md" my="-md" bg="var(--mantine-color-body)" style={{ zIndex: 2 }}>
              <Fault>{mutation.error?.message}</Fault>
              <Group justify="flex-end" gap="xs">
                <Button variant="default" onClick={close}>
                  Cancel
                </Button>
                <Button
                  type="submit"
                  color={danger ? 'red.8' : undefined}
                  loading={mutation.isPending}
                  disabled={disabled}
                >
                  {action}
                </Button>
              </Group>
            </Stack>
          </Stack>
        </form>
      )}
    </Modal>
  );
}

type DialogButtonProps = Omit<ButtonProps, 'children'> & {
  label: string;
  children: (onClose: () => void) => ReactNode;
};

/** A button with its dialog, which is made afresh each time. Closing gives the focus back to the button. */
export function DialogButton({ label, children, ...look }: DialogButtonProps) {
  const [button, setButton] = useState<HTMLElement>();
  const close = () => {
    setButton(undefined);
    button?.focus();
  };
  return (
    <>
      <Button variant="default" {...look} onClick={({ currentTarget }) => setButton(currentTarget)}>
        {label}
      </Button>
      {button && children(close)}
    </>
  );
}

/** The look of a button in a table's row. */
export const IN_ROW = { size: 'compact-xs', variant: 'subtle' } as const;

export const ShownOnce = ({ name, text, children }: { name: string; text: string; children?: ReactNode }) => (
  <>
    <Alert color="yellow" py="xs">
      Copy the {name} now. It is not shown again.
    </Alert>
    <Paper p="sm" bg="var(--surface-sunken)" role="group" aria-label={name}>
      <Copyable text={text} name={name} />
    </Paper>
    {children}
  </>
);
