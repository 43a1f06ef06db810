import { createConnection } from 'vscode-languageserver/node';
import { startServer } from '../../language-server/server.js';
import { EXIT_CODES } from '../exit-code.js';

/** The connection keeps the process alive, and ends it on the `exit` notification or when standard input closes. */
export async function runCommand(): Promise<number> {
  startServer(createConnection(process.stdin, process.stdout));
  return EXIT_CODES.ok;
}
