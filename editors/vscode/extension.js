import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { workspace } from 'vscode';
import { LanguageClient } from 'vscode-languageclient/node';

let client;

/** The server needs Node 26, so it runs on the `node` of PATH and not on the editor's own runtime. */
function getServerCommand() {
  const configured = workspace.getConfiguration('vibrato').get('command');
  if (configured.length > 0) return configured;
  const cliPath = (workspace.workspaceFolders ?? [])
    .map(({ uri }) => join(uri.fsPath, 'node_modules/vibrato/dist/cli.js'))
    .find(existsSync);
  return cliPath ? ['node', cliPath] : ['vibrato'];
}

export async function activate() {
  const [command, ...args] = getServerCommand();
  const clientOptions = {
    documentSelector: [{ language: 'sofl' }],
    synchronize: { fileEvents: workspace.createFileSystemWatcher('**/*.{sofl,asfl}') },
  };
  client = new LanguageClient('vibrato', 'Vibrato', { command, args: [...args, 'lsp', '--stdio'] }, clientOptions);
  await client.start();
}

export function deactivate() {
  return client?.stop();
}
