import { Group, Text } from '@mantine/core';

export const Logo = () => (
  <Group gap="xs" wrap="nowrap">
    <img src="/icon.svg" alt="" width={26} height={26} />
    <Text size="lg" fw={700}>
      Cartwire
    </Text>
  </Group>
);
