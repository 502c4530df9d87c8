import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { deferred } from '#runtime';

/** A TCP link on loopback to the server of a URL, which can be cut or stalled for one client while the server goes on. */
export async function cuttableLink(url) {
  const { hostname, port } = new URL(url);
  const sockets = new Set();
  let isCut = false;
  let isStalled = false;
  let awaited;
  const server = createServer((near) => {
    if (isCut) return near.destroy();
    const far = connect(Number(port), hostname);
    near.on('data', (bytes) => {
      if (!awaited || !bytes.includes(awaited.text)) return;
      far.cork();
      awaited.resolve();
      awaited = undefined;
    });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from
        .on('error', () => undefined)
        .on('close', () => (sockets.delete(from), to.destroy()))
        .pipe(to);
      if (isStalled) from.cork();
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
    /** Keeps the connections open, and holds their bytes back until `mend`. */
    stall() {
      isStalled = true;
      for (const socket of sockets) socket.cork();
    },
    /** Stalls only the next request that has this text, and resolves once it has come. */
    stallAt(text) {
      awaited = { text, ...deferred() };
      return awaited.promise;
    },
    mend() {
      isCut = false;
      isStalled = false;
      for (const socket of sockets) socket.uncork();
    },
    close: () => (cut(), server.close()),
  };
}
