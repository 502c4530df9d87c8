import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** A TCP link on loopback to the server of a URL, which can be cut for one client while the server goes on. */
export async function cuttableLink(url) {
  const { hostname, port } = new URL(url);
  const sockets = new Set();
  let isCut = false;
  const server = createServer((near) => {
    if (isCut) return near.destroy();
    const far = connect(Number(port), hostname);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from
        .on('error', () => undefined)
        .on('close', () => (sockets.delete(from), to.destroy()))
        .pipe(to);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cut = () => {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  };
  return {
    url: Object.assign(new URL(url), { port: server.address().port }).href,
    cut,
    mend: () => (isCut = false),
    close: () => (cut(), server.close()),
  };
}
