import { SimpleGrid, Text, TextInput } from '@mantine/core';
import type { EndpointView } from '../api/types.js';
import { Choice, CodeInput, MaskedInput, PairsInput, SecretInput } from '../parts/inputs.js';
import { AUTHS, SCHEMES } from './endpoint-settings.js';
import type { EndpointForm } from './endpoint-values.js';
import { TokenUrlMoveWarning } from './move-warnings.js';

const KEY_TYPES = { hmac: 'HMAC: a shared secret', ed25519: 'ed25519: the receiver gets a public key' };
const TLS_MODES = { none: 'Public CAs, no client certificate', own: 'A private CA or a client certificate' };

export const SignatureFields = ({ form, isNew }: EndpointForm & { isNew: boolean }) => (
  <>
    <SimpleGrid cols={{ xs: 2 }}>
      <Choice label="Scheme" labels={SCHEMES} {...form.getInputProps('signature_scheme')} />
      {isNew && form.values.signature_scheme === 'standard' && (
        <Choice label="Kind of secret" labels={KEY_TYPES} {...form.getInputProps('key_type')} />
      )}
    </SimpleGrid>
    {isNew && (
      <SecretInput
        label="Signing secret"
        placeholder="A random one"
        description="Give the secret that an existing receiver already checks."
        {...form.getInputProps('secret')}
      />
    )}
    <SimpleGrid cols={{ xs: 2 }}>
      <TextInput
        label="Signature header"
        placeholder="The scheme's own"
        {...form.getInputProps('signature_headers.signature')}
      />
      <TextInput
        label="Timestamp header"
        placeholder="The scheme's own"
        {...form.getInputProps('signature_headers.timestamp')}
      />
      <TextInput label="Id header" placeholder="webhook-id" {...form.getInputProps('signature_headers.id')} />
      <TextInput
        label="Header for the event's type"
        placeholder="The scheme's own, if any"
        {...form.getInputProps('signature_headers.type')}
      />
    </SimpleGrid>
  </>
);

export const AuthFields = ({ form, endpoint }: EndpointForm & { endpoint: EndpointView | undefined }) => (
  <>
    {endpoint && <Text c="dimmed">Stored values show as ***. Those that you leave so are kept.</Text>}
    <Choice label="Credentials" labels={{ none: 'None', ...AUTHS }} {...form.getInputProps('auth_type')} />
    {form.values.auth_type === 'basic' && (
      <SimpleGrid cols={{ xs: 2 }}>
        <MaskedInput label="User" {...form.getInputProps('auth.username')} />
        <SecretInput label="Password" {...form.getInputProps('auth.password')} />
      </SimpleGrid>
    )}
    {form.values.auth_type === 'bearer' && <SecretInput label="Token" {...form.getInputProps('auth.token')} />}
    {form.values.auth_type === 'oauth2' && (
      <SimpleGrid cols={{ xs: 2 }}>
        <TextInput label="Token URL" {...form.getInputProps('auth.token_url')} />
        <Choice
          label="Send the client's credentials"
          labels={{ basic: 'As Basic authentication', body: 'In the body' }}
          {...form.getInputProps('auth.client_auth')}
        />
        <MaskedInput label="Client id" {...form.getInputProps('auth.client_id')} />
        <SecretInput label="Client secret" {...form.getInputProps('auth.client_secret')} />
        <TextInput label="Scope" {...form.getInputProps('auth.scope')} />
        <TextInput label="Audience" {...form.getInputProps('auth.audience')} />
      </SimpleGrid>
    )}
    {form.values.auth_type === 'aws' && (
      <SimpleGrid cols={{ xs: 2 }}>
        <MaskedInput label="Access key id" {...form.getInputProps('auth.access_key_id')} />
        <SecretInput label="Secret access key" {...form.getInputProps('auth.secret_access_key')} />
        <SecretInput
          label="Session token"
          placeholder="Only for a temporary key"
          {...form.getInputProps('auth.session_token')}
        />
      </SimpleGrid>
    )}
    {form.values.auth_type === 'ssh_key' && (
      <>
        <MaskedInput label="User" {...form.getInputProps('auth.username')} />
        <CodeInput label="Private key" description="With no passphrase." {...form.getInputProps('auth.private_key')} />
      </>
    )}
    {form.values.auth_type === 'oauth2' && <TokenUrlMoveWarning {...{ form, endpoint }} />}
    <PairsInput
      label="Custom headers"
      description="Values are stored encrypted."
      columns={['Header name', 'Header value']}
      add="Add a header"
      {...form.getInputProps('headers')}
    />
    <Choice label="TLS" labels={TLS_MODES} {...form.getInputProps('tls_mode')} />
    {form.values.tls_mode === 'own' && (
      <>
        <CodeInput label="CA certificate (PEM)" {...form.getInputProps('tls.ca')} />
        <CodeInput label="Client certificate (PEM)" {...form.getInputProps('tls.certificate')} />
        <CodeInput label="Client key (PEM)" {...form.getInputProps('tls.key')} />
      </>
    )}
  </>
);
