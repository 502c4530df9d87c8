import { HTTPParser } from 'http-parser-js';

/** Room for the headers, and for the framing of a body that comes in tiny chunks. */
const OVERHEAD_BYTES = 96 << 10;
const STATUS_LINE = /^HTTP\/1\.[01] \d{3}(?: [\t -~\x80-\xff]*)?$/;
const ODD_STATUS_LINE = /^HTTP\/\d(?:\.\d)? +(\d{3})(?!\d)/i;
const HEADER_LINE = /^[\w!#$%&'*+.^`|~-]+:[\t -~\x80-\xff]*$/;
/** The headers that frame an answer, and those that are passed on. */
const WANTED = /^(content-length|transfer-encoding|connection|keep-alive|retry-after):/i;
/** An answer up to this size is remembered. */
const SHORT_ANSWER_BYTES = 1024;
const [CONTINUE, SWITCHING_PROTOCOLS] = [100, 101];
const [READ_BODY, SKIP_BODY] = [0, 1];

// By default the parser drops each byte's high bit, which makes line breaks of some letters in UTF-8.
HTTPParser.encoding = 'latin1';

/** What the parser's types keep private. */
interface ParserInternals {
  state: string;
  info: { statusCode?: number };
  /** The start of a line whose end has yet to come. */
  line: string;
  consumeLine(): string | undefined;
}

/**
 * Reads the answers of one connection, and takes a status wherever curl would. A receiver that has said 200 has the
 * event, whatever else is wrong with its answer; only its connection is not trusted with another request.
 */
export class AnswerReader {
  status: number | null = null;
  retryAfter: string | undefined;
  body: Buffer | undefined;
  isReusable = true;
  /** How long the server says that it keeps an idle connection. */
  keepAliveSeconds: number | undefined;
  /** It is `cut` when the answer is longer than what is read of it, or garbled after its status. */
  state: 'open' | 'whole' | 'cut' = 'whole';

  private readonly parser = new HTTPParser(HTTPParser.RESPONSE);
  private bodyLimit = 0;
  private received = 0;
  /** The last answer, if it was a short 2xx in one piece. A busy receiver gives the same bytes again and again. */
  private last: { text: string; status: number; body: Buffer | undefined } | undefined;

  constructor() {
    const { parser } = this;
    const internals = parser as unknown as ParserInternals;
    const nextLine = internals.consumeLine.bind(parser);
    internals.consumeLine = () => {
      const line = nextLine();
      return line && internals.state === 'RESPONSE_LINE' ? this.mendStatusLine(line) : line;
    };
    // The parser's own reading of a line refuses a stray CR, and takes quadratic time over a run of blanks.
    parser.parseHeader = (line, headers) => this.takeHeader(line, headers);
    parser[HTTPParser.kOnHeadersComplete] = ({ statusCode, shouldKeepAlive }) =>
      this.takeHead(statusCode, shouldKeepAlive);
    parser[HTTPParser.kOnBody] = (chunk, _, length) => this.takeBody(chunk, length);
    parser[HTTPParser.kOnMessageComplete] = () => {
      if (this.status !== null && this.state === 'open') this.state = 'whole';
    };
  }

  expect(bodyLimit: number): void {
    this.state = 'open';
    this.status = null;
    this.retryAfter = undefined;
    this.body = undefined;
    if (bodyLimit !== this.bodyLimit) this.last = undefined;
    this.bodyLimit = bodyLimit;
    this.received = 0;
  }

  /** Throws at bytes that are no answer. */
  read(chunk: Buffer): void {
    const text = this.received === 0 && chunk.length <= SHORT_ANSWER_BYTES ? chunk.toString('latin1') : undefined;
    if (this.last && text === this.last.text) {
      this.status = this.last.status;
      this.body = this.last.body;
      this.state = 'whole';
      return;
    }
    this.parse(chunk);
    const { state, status, body, retryAfter } = this;
    const isUsual = text !== undefined && state === 'whole' && status! < 300 && retryAfter === undefined;
    this.last = isUsual ? { text, status: status!, body } : undefined;
  }

  /** The end of the connection also ends a body that has no stated length. */
  end(): void {
    this.isReusable = false;
    this.parser.finish();
  }

  private parse(chunk: Buffer): void {
    const result = this.parser.execute(chunk);
    const { info, line } = this.parser as unknown as ParserInternals;
    const { statusCode = 0 } = info;
    const isGarbled = typeof result !== 'number' || Number.isNaN(result);
    // What follows a whole answer would be taken for the start of the next.
    if (this.state === 'whole' && (isGarbled || statusCode > 0 || line)) this.isReusable = false;
    if (this.state !== 'open') return;
    this.received += chunk.length;
    // It counts even if the headers never end.
    if (statusCode >= 200) this.status = statusCode;
    if (!isGarbled && this.received <= this.bodyLimit + OVERHEAD_BYTES) return;
    if (this.status === null) throw new Error('the answer is not HTTP');
    this.state = 'cut';
  }

  /** Gives a line that the parser takes only if the receiver's has a status. */
  private mendStatusLine(line: string): string {
    if (STATUS_LINE.test(line)) return line;
    this.isReusable = false;
    return `HTTP/1.1 ${ODD_STATUS_LINE.exec(line)?.[1] ?? 'none'}`;
  }

  private takeHeader(line: string, headers: string[]): void {
    if (!HEADER_LINE.test(line)) this.isReusable = false;
    const name = WANTED.exec(line)?.[1]?.toLowerCase();
    if (!name || this.state !== 'open') return;
    const value = line.slice(name.length + 1).trim();
    if (name === 'retry-after') this.retryAfter ??= value;
    else if (name === 'keep-alive') this.keepAliveSeconds = Number(/timeout=(\d+)/.exec(value)?.[1]) || undefined;
    // The last coding frames the body, and the parser knows it only alone.
    else headers.push(name, name === 'transfer-encoding' ? value.slice(value.lastIndexOf(',') + 1).trim() : value);
  }

  private takeHead(status: number, shouldKeepAlive: boolean): number {
    const isFinal = status >= 200 || status === SWITCHING_PROTOCOLS;
    if (this.state !== 'open' || !shouldKeepAlive || status === CONTINUE || status === SWITCHING_PROTOCOLS)
      this.isReusable = false;
    if (this.state === 'open' && isFinal) this.status = status;
    // These have no body, whatever length their headers state.
    if (this.state === 'open' && (status === 204 || status === 304)) this.state = 'whole';
    return isFinal ? READ_BODY : SKIP_BODY;
  }

  private takeBody(chunk: Buffer, length: number): void {
    // A negative length would have the parser read the same bytes for ever.
    if (!(length > 0)) throw new Error('the answer states an impossible length');
    if (this.state !== 'open') {
      this.isReusable = false;
      return;
    }
    const total = (this.body?.length ?? 0) + length;
    this.body = Buffer.concat(this.body ? [this.body, chunk] : [chunk], Math.min(total, this.bodyLimit));
    if (total > this.bodyLimit) this.state = 'cut';
  }
}
