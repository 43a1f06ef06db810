import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { CLI, createTestDirectory } from '../cli/support.js';
import { startClient } from './client.js';

const PARENT = `module SYSTEM_Bank;
const limit = 100;
type Account = composed of owner: string balance: int end;
var accounts: map nat to Account;
end_module;
`;
const CHILD = `module Desk / Bank;\r
process Fee(id: nat) cents: nat0\r
ext rd accounts\r
pre id inset dom(accounts)\r
post accounts(id).balance < limit and cents = 5 or accounts(id).balance > limit and cents = 0\r
end_process;\r
end_module;\r
`;

test('a client can use every feature on a specification in two files', async () => {
  const files = { 'bank.sofl': PARENT, 'desk/desk.sofl': CHILD, 'copy/bank.sofl': PARENT.replace('limit', 'other') };
  const root = pathToFileURL(createTestDirectory(files)).href;
  const [parentUri, uri] = [`${root}/bank.sofl`, `${root}/desk/desk.sofl`];
  const { child, connection, openDocument, changeDocument, waitForDiagnostics } = await startClient(CLI, root);
  onTestFinished(() => void child.kill());
  const getPosition = (word: string, text = CHILD) =>
    TextDocument.create('', '', 0, text).positionAt(text.indexOf(word));
  const sendRequest = (method: string, word: string, params = {}) =>
    connection.sendRequest(`textDocument/${method}`, { textDocument: { uri }, position: getPosition(word), ...params });

  const gapDiagnostics = waitForDiagnostics(uri, ({ length }) => length > 0);
  expect(await openDocument(uri, CHILD)).toEqual([]);
  expect(await gapDiagnostics).toMatchObject([{ code: 'gap', message: expect.stringMatching(/for example: .*100/) }]);

  expect((await sendRequest('hover', 'balance')).contents.value).toContain('field balance: int');
  expect((await sendRequest('hover', 'Fee')).contents.value).toMatch(
    /S1[^]*example +id = 1, accounts = \{1 -> mk_Account\("", 0\)\} -> cents = 5[^]*S2[^]*101\)\} -> cents = 0/,
  );
  expect(await sendRequest('definition', 'limit')).toMatchObject([
    { uri: parentUri, range: { start: { line: 1, character: 6 } } },
  ]);
  expect(await sendRequest('references', 'accounts', { context: { includeDeclaration: false } })).toHaveLength(4);
  expect(await sendRequest('documentSymbol', 'Desk')).toMatchObject([{ name: 'Desk', children: [{ name: 'Fee' }] }]);
  expect((await sendRequest('completion', 'balance')).map(({ label }) => label)).toEqual(['owner', 'balance']);
  expect(await sendRequest('prepareRename', 'cents')).toMatchObject({ start: getPosition('cents') });
  const { changes } = await sendRequest('rename', 'balance', { newName: 'funds' });
  expect([changes[parentUri].length, changes[uri].length]).toEqual([1, 2]);
  await expect(sendRequest('rename', 'cents', { newName: 'limit' })).rejects.toThrow('would conflict');

  const limitStart = getPosition('limit');
  const diagnostics = await changeDocument(uri, 'i', { start: limitStart, end: limitStart });
  expect(diagnostics).toMatchObject([{ code: 'unknown-name', severity: 1, range: { start: limitStart } }]);
  const [fix] = await sendRequest('codeAction', 'limit', { range: diagnostics[0].range, context: { diagnostics } });
  const [{ newText, range }] = fix.edit.changes[uri];
  expect(await changeDocument(uri, newText, range)).toEqual([]);

  // An unsaved edit of the parent reaches the child.
  const childErrors = waitForDiagnostics(uri, (published) => published.some(({ severity }) => severity === 1));
  await openDocument(parentUri, PARENT.replace('limit', 'ceiling'));
  expect(await childErrors).toMatchObject([{ code: 'unknown-name' }, { code: 'unknown-name' }]);

  await connection.sendRequest('shutdown');
  await connection.sendNotification('exit');
  expect(await once(child, 'exit')).toEqual([0, null]);
});
