import { Button, Text } from '@mantine/core';
import { api } from '../api/client.js';
import { useAction } from '../api/queries.js';
import { Dialog, DialogButton } from '../parts/dialog.js';
import { useRights } from '../session/session.js';

const setPaused = (paused: boolean) => api.patch('/v1/installation', { body: { paused } });

export function PauseSwitch({ isPaused, size }: { isPaused: boolean; size?: string }) {
  const resume = useAction(() => setPaused(false), 'Resumed. Held events are on their way.');
  if (!useRights().operateAll) return null;
  return isPaused ? (
    <Button size={size} loading={resume.isPending} onClick={() => resume.mutate()}>
      Resume deliveries
    </Button>
  ) : (
    <DialogButton label="Pause all deliveries" size={size}>
      {(onClose) => (
        <Dialog title="Pause all deliveries?" action="Pause" danger submit={() => setPaused(true)} onClose={onClose}>
          <Text>No endpoint of any store gets a webhook until you resume.</Text>
        </Dialog>
      )}
    </DialogButton>
  );
}
