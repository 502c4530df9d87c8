import { Button, type ButtonProps } from '@mantine/core';
import { useState } from 'react';
import { useAction } from '../api/queries.js';

/** The longest gap between the clicks of a double click, by most systems' default. */
const DOUBLE_CLICK_MS = 500;

type Props = ButtonProps & { act: () => Promise<unknown>; done: string };

/** A button that turns into its opposite, such as Pause and Resume, where a second click would undo the first. */
export function SwitchButton({ act, done, ...look }: Props) {
  const change = useAction(act, done);
  const [wasJustClicked, setJustClicked] = useState(false);
  const onClick = () => {
    setJustClicked(true);
    setTimeout(() => setJustClicked(false), DOUBLE_CLICK_MS);
    change.mutate();
  };
  return <Button {...look} loading={change.isPending || wasJustClicked} onClick={onClick} />;
}
