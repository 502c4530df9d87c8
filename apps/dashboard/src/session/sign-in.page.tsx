import { Button, Center, Code, Paper, PasswordInput, Stack, Text, Title } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { Logo } from '../parts/logo.js';
import { Fault } from '../parts/page.js';
import { signIn } from './signing.js';

export function SignInPage({ fault, onSignedIn }: { fault: string | undefined; onSignedIn: () => void }) {
  const [token, setToken] = useState('');
  const attempt = useMutation({ mutationFn: signIn, onSuccess: onSignedIn });
  return (
    <Center component="main" mih="100dvh" p="md" className="sunken">
      <title>Sign in · Cartwire</title>
      <Paper
        component="form"
        w={400}
        p="xl"
        shadow="sm"
        onSubmit={(event) => {
          event.preventDefault();
          attempt.mutate(token.trim());
        }}
      >
        <Stack>
          <Logo />
          <Title>Sign in</Title>
          <Fault>{attempt.error?.message ?? fault}</Fault>
          <PasswordInput
            label="API key or admin token"
            autoComplete="current-password"
            autoFocus
            required
            withAsterisk={false}
            value={token}
            onChange={({ target }) => setToken(target.value)}
          />
          <Button type="submit" loading={attempt.isPending}>
            Sign in
          </Button>
          <Text size="xs" c="dimmed">
            A local installation keeps its token in <Code>.cartwire/admin-token</Code>.
          </Text>
        </Stack>
      </Paper>
    </Center>
  );
}
