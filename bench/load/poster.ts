import { connect, type Socket } from 'node:net';
import { onMessages } from './http-stream.js';

interface Line {
  socket: Socket;
  answered?: (status: number) => void;
}

/** Posts to one loopback port over kept-alive connections, opening another whenever all are busy. */
export class Poster {
  private readonly idle = new Set<Line>();

  constructor(private readonly port: number) {}

  /** Gives the status, or 0 if the connection failed. */
  post(path: string, headers: string, body: string): Promise<number> {
    const [line = this.open()] = this.idle;
    this.idle.delete(line);
    line.socket.write(
      `POST ${path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n${headers}Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
    );
    return new Promise((resolve) => (line.answered = resolve));
  }

  close(): void {
    for (const { socket } of this.idle) socket.destroy();
  }

  private open(): Line {
    const line: Line = { socket: connect(this.port, '127.0.0.1') };
    line.socket.on('error', () => undefined);
    line.socket.on('close', () => {
      this.idle.delete(line);
      line.answered?.(0);
    });
    onMessages(line.socket, (head) => {
      if (!/connection: close/i.test(head)) this.idle.add(line);
      line.answered?.(Number(head.slice('HTTP/1.1 '.length, 12)));
    });
    return line;
  }
}
