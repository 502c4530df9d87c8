import { Button, Center, Code, Divider, Paper, PasswordInput, Stack, Text, Title } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Logo } from '../parts/logo.js';
import { Fault } from '../parts/page.js';
import { LINK_EXPIRED, providerSignInUrl, readSignInMethods, signIn } from './sign-in.js';

const Card = ({ title, children }: { title: string; children: ReactNode }) => (
  <Center component="main" mih="100dvh" p="md" className="sunken">
    <title>{`${title} · Cartwire`}</title>
    <Paper w={400} p="xl" shadow="sm">
      <Stack>
        <Logo />
        <Title>{title}</Title>
        {children}
      </Stack>
    </Paper>
  </Center>
);

/** A store's owner has no key, so there is nothing to sign in with. */
export const PortalClosedPage = ({ fault = LINK_EXPIRED }: { fault: string | undefined }) => (
  <Card title="The portal is closed">
    <Fault>{fault}</Fault>
  </Card>
);

export function SignInPage({ fault, onSignedIn }: { fault: string | undefined; onSignedIn: () => void }) {
  const [token, setToken] = useState('');
  const attempt = useMutation({ mutationFn: signIn, onSuccess: onSignedIn });
  const methods = useQuery({ queryKey: ['sign-in methods'], queryFn: readSignInMethods, refetchInterval: false });
  if (methods.isPending) return null;
  const hasProvider = methods.data?.oidc === true;
  return (
    <Card title="Sign in">
      <Fault>{attempt.error?.message ?? fault}</Fault>
      {hasProvider && (
        <>
          <Button component="a" href={providerSignInUrl()}>
            Sign in with your company account
          </Button>
          <Divider label="or" />
        </>
      )}
      <Stack
        component="form"
        onSubmit={(event) => {
          event.preventDefault();
          attempt.mutate(token.trim());
        }}
      >
        <PasswordInput
          label="API key or admin token"
          autoComplete="current-password"
          autoFocus={!hasProvider}
          required
          withAsterisk={false}
          value={token}
          onChange={({ target }) => setToken(target.value)}
        />
        <Button type="submit" variant={hasProvider ? 'default' : 'filled'} loading={attempt.isPending}>
          Sign in
        </Button>
      </Stack>
      {!hasProvider && (
        <Text size="xs" c="dimmed">
          A local installation keeps its token in <Code>.cartwire/admin-token</Code>.
        </Text>
      )}
    </Card>
  );
}
