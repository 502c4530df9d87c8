import { once } from 'node:events';
import { readdirSync, statSync, watch, writeFileSync } from 'node:fs';
import { hash } from 'node:crypto';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import ssh2 from 'ssh2';
import { eventually } from '../rig/index.js';
import type { Fixtures } from '../sending/fixtures.js';
import { like, outcomesAt } from './brokers.js';
import { endpointFor, numbered, ODD_NAME, type World } from './world.js';

export function sftp(world: () => World, fixtures: Fixtures): void {
  const outcomes = outcomesAt(fixtures);

  describe('an SFTP folder', () => {
    test.each(['usual', 'withoutExtensions'] as const)(
      'shows a file only whole, and a repeat replaces it (%s)',
      async (login) => {
        const { folder, endpoint, read } = await world().sftp.box(login);
        const sizes = new Set<number | undefined>();
        const [sender, writer] = [fixtures.sender(), endpointFor({ ...endpoint, auth: world().sftp.logins[login] })];
        const name = `evt_1.${writer.id}.json`;
        const path = join(folder, name);
        fixtures.keep(watch(folder, () => sizes.add(statSync(path, { throwIfNoEntry: false })?.size)));
        for (const letter of 'ab')
          expect(await sender.send(writer, numbered(1, letter.repeat(1e6)))).toMatchObject({
            status_code: 200,
            response: path,
          });
        await eventually(() => expect(sizes).toEqual(new Set([undefined, 1e6])));
        expect(readdirSync(folder)).toEqual([name]);
        expect((await read())[0]!.body.equals(Buffer.alloc(1e6, 'b'))).toBe(true);
      },
    );

    test('of an odd name takes an empty file', async () => {
      const { endpoint, read } = await world().sftp.box(ODD_NAME);
      expect(await outcomes(endpoint, {}, [0])).toEqual(['200']);
      expect((await read()).map(({ body }) => body.length)).toEqual([0]);
    });

    test('is cleared of what a crash has left, and of nothing else', async () => {
      const { folder, endpoint } = await world().sftp.box('leftovers');
      const kept = [`.cartwire-${Date.now()}-ab.part`, '.theirs.part'];
      for (const name of [...kept, `.cartwire-${Date.now() - 3_600_000}-ab.part`])
        writeFileSync(join(folder, name), '');
      expect(await outcomes(endpoint)).toEqual(['200']);
      await eventually(() => expect(readdirSync(folder).sort()).toEqual([...kept, like(/^evt_0/)]));
    });

    test("is written only if the server has the URL's key, of whichever type", async () => {
      const { fingerprints } = world().sftp;
      const { endpoint, read } = await world().sftp.box('keys');
      const trusting = (keys: string) =>
        outcomes({ ...endpoint, url: endpoint.url.replace(fingerprints.ed25519, keys) });
      const other = `SHA256:${'A'.repeat(43)}`;
      expect(await trusting(other)).toEqual([
        `null the server's key is not the URL's host_key, so nothing was sent. It has ${Object.values(fingerprints).join(', ')}`,
      ]);
      expect(await read()).toEqual([]);
      expect(await trusting(fingerprints.rsa)).toEqual(['200']);
      expect(await trusting(`${other}&host_key=${encodeURIComponent(fingerprints.ecdsa)}`)).toEqual(['200']);
    });

    test('refuses for good a wrong key, a missing folder and one that may not be written', async () => {
      const { logins } = world().sftp;
      const { endpoint } = await world().sftp.box('refusing');
      expect(await outcomes({ ...endpoint, auth: logins.unknown })).toEqual(['401 the SFTP server refused the login']);
      expect(await outcomes({ ...endpoint, auth: logins.readOnly })).toEqual([like(/^403 .*Permission denied/)]);
      const url = endpoint.url.replace('refusing', 'none');
      expect(await outcomes({ ...endpoint, url })).toEqual([like(/^404 the server has no folder \/.*none/)]);
    });

    // OpenSSH checks a password only against the machine's own accounts.
    test.each(['password', 'keyboard-interactive'] as const)(
      'gets a %s login only after its key is known',
      async (method) => {
        const { private_key: hostKey } = world().sftp.logins.unknown as { private_key: string };
        const passwords: string[] = [];
        const server = new ssh2.Server({ hostKeys: [hostKey] }, (client) =>
          client
            .on('error', () => undefined)
            .on('authentication', (login) => {
              const accept = (password: string) => passwords.push(password) && login.accept();
              if (login.method !== method) login.reject([method]);
              else if (login.method === 'password') accept(login.password);
              else login.prompt('Password: ', ([answer]) => accept(answer!));
            }),
        );
        await once(server.listen(0, '127.0.0.1'), 'listening');
        fixtures.keep(server);
        const publicKey = (ssh2.utils.parseKey(hostKey) as ssh2.ParsedKey).getPublicSSH();
        const url = `sftp://127.0.0.1:${(server.address() as AddressInfo).port}/in?host_key=`;
        const auth = { type: 'basic', username: 'erp', password: 'p@ss word' } as const;
        expect(await outcomes({ url: url + world().sftp.fingerprints.rsa, auth })).toEqual([
          like(/not the URL's host_key/),
        ]);
        expect(passwords).toEqual([]);
        const known = `${url}SHA256:${hash('sha256', publicKey, 'base64')}`;
        expect(await outcomes({ url: known, auth })).toEqual([like(/took the login, but opened no SFTP session/)]);
        expect(passwords).toEqual(['p@ss word']);
      },
    );
  });
}
