import {
  DiagnosticSeverity,
  TextDocuments,
  TextDocumentSyncKind,
  type Connection,
  type ServerCapabilities,
  type TextDocumentPositionParams,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Occurrence } from '../sofl/source-index.js';
import { VibratoError } from '../source/vibrato-error.js';
import { BackgroundAnalysis } from './background-analysis.js';
import { getCompletions } from './completion.js';
import { getQuickFixes, toProtocolDiagnostic } from './diagnostics.js';
import { getHover } from './hover.js';
import { getOutline } from './outline.js';
import { toLocation, toOffset } from './positions.js';
import { getRenameRange, renameSymbol } from './rename.js';
import { Workspace, type CheckedDocument } from './workspace.js';

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  renameProvider: { prepareProvider: true },
  completionProvider: { triggerCharacters: ['.', '~'] },
  documentSymbolProvider: true,
  codeActionProvider: true,
};

function findOccurrences({ file, index }: CheckedDocument, offset: number): Occurrence[] {
  const occurrence = index.findOccurrence(file, offset);
  return occurrence ? index.findSameName(occurrence) : [];
}

/** Serves SOFL documents on `connection`. */
export function startServer(connection: Connection): void {
  const documents = new TextDocuments(TextDocument);
  const workspace = new Workspace();
  let checkedDocuments: CheckedDocument[] = [];
  let pendingCheck: NodeJS.Immediate | undefined;

  const publishDiagnostics = ({ file, specification }: CheckedDocument): void => {
    const findings = specification.processes.flatMap((process) => analysis.getResult(process)?.findings ?? []);
    const diagnostics = [...specification.diagnostics, ...findings].filter(
      (diagnostic) => diagnostic.file === file.name,
    );
    const version = documents.get(file.name)?.version;
    void connection.sendDiagnostics({ uri: file.name, version, diagnostics: diagnostics.map(toProtocolDiagnostic) });
  };
  const analysis = new BackgroundAnalysis(
    (process) => {
      if (pendingCheck || analysis.getResult(process)!.findings.length === 0) return;
      checkedDocuments
        .filter(({ specification }) => specification.processes.includes(process))
        .forEach(publishDiagnostics);
    },
    (error) => connection.console.error(`the analysis of a process failed: ${String(error)}`),
  );
  const checkDocuments = (): void => {
    clearImmediate(pendingCheck);
    pendingCheck = undefined;
    const previousDocuments = checkedDocuments;
    checkedDocuments = workspace.checkOpenDocuments();
    for (const document of checkedDocuments) {
      if (
        !previousDocuments.some(
          ({ file, specification }) => file === document.file && specification === document.specification,
        )
      )
        publishDiagnostics(document);
    }
    analysis.scheduleSpecifications(new Set(checkedDocuments.map(({ specification }) => specification)));
  };
  // The check is deferred, so that edits that have already arrived are checked together.
  const scheduleCheck = (): void => void (pendingCheck ??= setImmediate(checkDocuments));
  const getDocument = (uri: string): CheckedDocument | undefined => {
    if (pendingCheck) checkDocuments();
    return workspace.checkDocument(uri);
  };
  const handleAtPosition =
    <Params extends TextDocumentPositionParams, Result>(
      handle: (document: CheckedDocument, offset: number, params: Params) => Result,
    ) =>
    (params: Params): Result | undefined => {
      const document = getDocument(params.textDocument.uri);
      return document && handle(document, toOffset(document.file, params.position), params);
    };

  connection.onInitialize(({ workspaceFolders, rootUri }) => {
    for (const uri of workspaceFolders?.map((folder) => folder.uri) ?? (rootUri ? [rootUri] : []))
      workspace.addDirectory(uri);
    return { capabilities: CAPABILITIES, serverInfo: { name: 'vibrato' } };
  });
  documents.onDidOpen(({ document }) => workspace.addSiblings(document.uri));
  documents.onDidChangeContent(({ document }) => {
    try {
      workspace.setOpenText(document.uri, document.getText());
    } catch (error) {
      if (!(error instanceof VibratoError)) throw error;
      const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };
      const diagnostic = { range, code: error.code, message: error.message, severity: DiagnosticSeverity.Error };
      void connection.sendDiagnostics({ uri: document.uri, diagnostics: [diagnostic] });
    }
    scheduleCheck();
  });
  documents.onDidSave(scheduleCheck);
  documents.onDidClose(({ document }) => {
    workspace.closeFile(document.uri);
    void connection.sendDiagnostics({ uri: document.uri, diagnostics: [] });
    scheduleCheck();
  });
  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const { uri } of changes) workspace.addSiblings(uri);
    scheduleCheck();
  });

  connection.onHover(handleAtPosition((document, offset) => getHover(document, offset, analysis)));
  connection.onDefinition(
    handleAtPosition((document, offset) =>
      findOccurrences(document, offset).flatMap(({ span, declaration }) => (declaration ? toLocation(span) : [])),
    ),
  );
  connection.onReferences(
    handleAtPosition((document, offset, { context }) =>
      findOccurrences(document, offset).flatMap(({ span, declaration }) =>
        context.includeDeclaration || !declaration ? toLocation(span) : [],
      ),
    ),
  );
  connection.onPrepareRename(handleAtPosition(getRenameRange));
  connection.onRenameRequest(
    handleAtPosition((document, offset, { newName }) => renameSymbol(document, offset, newName)),
  );
  connection.onCompletion(handleAtPosition(getCompletions));
  connection.onDocumentSymbol(({ textDocument }) => {
    const document = getDocument(textDocument.uri);
    return document && getOutline(document);
  });
  connection.onCodeAction((params) => {
    const document = getDocument(params.textDocument.uri);
    return document && getQuickFixes(document, params);
  });

  documents.listen(connection);
  connection.listen();
}
