import { MAX_OUTPUT_BYTES, type ExitStatus, type Subprocess } from '../supervision/subprocess.js';
import { awaitWithTimeout } from '../supervision/timeouts.js';

export type ChannelResponse =
  | { readonly kind: 'line'; readonly line: string }
  | { readonly kind: 'exit'; readonly exit: ExitStatus }
  | { readonly kind: 'timeout' | 'output-limit' };

/**
 * A line-delimited request/response channel to a persistent process. At most one request is outstanding, so an exit or
 * a timeout is attributed to that request.
 */
export class LineChannel {
  private readonly lines: string[] = [];
  private partialLine = '';
  private receivedLength = 0;
  private finalResponse: ChannelResponse | undefined;
  private onResponse: ((response: ChannelResponse) => void) | undefined;

  constructor(readonly program: Subprocess) {
    program.child.stdout.setEncoding('utf8').on('data', (text: string) => this.receiveText(text));
    void program.exited.then((exit) => {
      this.receiveText('\n');
      this.finalResponse ??= { kind: 'exit', exit };
      this.dispatchResponse();
    });
  }

  private receiveText(text: string): void {
    if (this.finalResponse) return;
    const lines = text.split('\n');
    lines[0] = this.partialLine + lines[0];
    this.partialLine = lines.pop()!;
    for (const line of lines) {
      const trimmed = line.trim();
      if (trimmed !== '') this.lines.push(trimmed);
    }
    this.receivedLength += text.length;
    if (this.receivedLength > MAX_OUTPUT_BYTES) this.finalResponse = { kind: 'output-limit' };
    this.dispatchResponse();
  }

  private dispatchResponse(): void {
    const { onResponse } = this;
    if (!onResponse || (this.lines.length === 0 && !this.finalResponse)) return;
    this.onResponse = undefined;
    const line = this.lines.shift();
    onResponse(line === undefined ? this.finalResponse! : { kind: 'line', line });
  }

  /** The first buffered line that no request has consumed. */
  get unexpectedLine(): string | undefined {
    return this.lines[0];
  }

  sendRequest(request: string, timeoutMs: number): Promise<ChannelResponse> {
    this.receivedLength = 0;
    this.program.child.stdin.write(request);
    return this.waitForResponse(timeoutMs);
  }

  /**
   * Closes standard input, which makes most programs flush their output, and waits up to `timeoutMs` ms for a response.
   */
  closeInput(timeoutMs: number): Promise<ChannelResponse> {
    this.program.child.stdin.end();
    return this.waitForResponse(timeoutMs);
  }

  private async waitForResponse(timeoutMs: number): Promise<ChannelResponse> {
    const { promise, resolve } = Promise.withResolvers<ChannelResponse>();
    this.onResponse = resolve;
    this.dispatchResponse();
    return (await awaitWithTimeout(promise, timeoutMs)) ?? { kind: 'timeout' };
  }
}
