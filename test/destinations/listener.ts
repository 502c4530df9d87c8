import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

/** A TCP server that counts its connections. By default it reads them and says nothing. */
export async function listen(
  serve: (socket: Socket) => unknown = (socket) => socket.resume(),
  host = '127.0.0.1',
  port = 0,
) {
  const open = new Set<Socket>();
  const server = createServer((socket) => {
    listener.accepted++;
    open.add(socket.on('error', () => undefined).on('close', () => open.delete(socket)));
    if (listener.refusals-- > 0) socket.destroy();
    else serve(socket);
  });
  await once(server.listen(port, host), 'listening');
  const hangUp = () => open.forEach((socket) => socket.destroy());
  const listener = {
    port: (server.address() as AddressInfo).port,
    accepted: 0,
    /** How many of the next connections it drops at once. */
    refusals: 0,
    open,
    hangUp,
    close() {
      server.close();
      hangUp();
    },
  };
  return listener;
}

/** Passes connections on to the server of a URL. */
export const relayTo = (url: string) =>
  listen((socket) => {
    const onward = connect(Number(new URL(url).port), '127.0.0.1').on('error', () => socket.destroy());
    socket
      .on('close', () => onward.destroy())
      .pipe(onward)
      .pipe(socket);
  });
