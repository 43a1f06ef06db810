import { spawn } from 'node:child_process';
import {
  createProtocolConnection,
  type Diagnostic,
  type PublishDiagnosticsParams,
} from 'vscode-languageserver-protocol/node';

/** Starts `vibrato lsp` from `cliPath`, and returns an initialized client. */
export async function startClient(cliPath: string, rootUri: string | null = null) {
  const child = spawn(process.execPath, [cliPath, 'lsp', '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createProtocolConnection(child.stdout, child.stdin);
  const listeners = new Set<(params: PublishDiagnosticsParams) => void>();
  let version = 0;
  connection.onNotification('textDocument/publishDiagnostics', (params: PublishDiagnosticsParams) =>
    listeners.forEach((listener) => listener(params)),
  );
  connection.listen();
  await connection.sendRequest('initialize', { processId: null, rootUri, capabilities: {} });
  await connection.sendNotification('initialized', {});

  function waitForDiagnostics(
    uri: string,
    isExpected: (diagnostics: Diagnostic[]) => boolean = () => true,
    minVersion = 0,
  ) {
    return new Promise<Diagnostic[]>((resolve) => {
      const onDiagnostics = (params: PublishDiagnosticsParams) => {
        if (params.uri !== uri || (params.version ?? 0) < minVersion || !isExpected(params.diagnostics)) return;
        listeners.delete(onDiagnostics);
        resolve(params.diagnostics);
      };
      listeners.add(onDiagnostics);
    });
  }

  return {
    child,
    connection,
    waitForDiagnostics,
    openDocument: (uri: string, text: string) => {
      const textDocument = { uri, text, languageId: 'sofl', version: ++version };
      void connection.sendNotification('textDocument/didOpen', { textDocument });
      return waitForDiagnostics(uri, undefined, version);
    },
    changeDocument: (uri: string, text: string, range?: Diagnostic['range']) => {
      const textDocument = { uri, version: ++version };
      void connection.sendNotification('textDocument/didChange', { textDocument, contentChanges: [{ text, range }] });
      return waitForDiagnostics(uri, undefined, version);
    },
  };
}
