import { globSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { indexSpecification, type IndexedSpecification } from '../sofl/load.js';
import { assertSourceSize, readSource } from '../source/read-source.js';
import { createSourceFile, type SourceFile } from '../source/source-file.js';
import { findFileGroup } from './file-groups.js';

const FILE_PATTERN = '*.{sofl,asfl}';

/** One file, checked together with the other files of its specification. */
export interface CheckedDocument extends IndexedSpecification {
  readonly file: SourceFile;
}

/** Returns the path of `uri`, or `uri` itself if it is not a file. Clients differ in how they encode a path. */
function getFileKey(uri: string): string {
  return uri.startsWith('file:///') ? fileURLToPath(uri) : uri;
}

function listFiles(directory: string, pattern: string): string[] {
  return globSync(pattern, { cwd: directory, exclude: ['**/node_modules'] }).map((path) => join(directory, path));
}

/** The SOFL files of a workspace: the editor's text for open files, and the saved text for the others. */
export class Workspace {
  private readonly openFiles = new Map<string, SourceFile>();
  private readonly savedFiles = new Map<string, { readonly modifiedMs: number; readonly file: SourceFile }>();
  private readonly knownPaths = new Set<string>();
  private checkedGroups: IndexedSpecification[] = [];

  /** Adds the SOFL files in and below the directory `uri`. */
  addDirectory(uri: string): void {
    if (!uri.startsWith('file:///')) return;
    for (const path of listFiles(getFileKey(uri), `**/${FILE_PATTERN}`)) this.knownPaths.add(path);
  }

  /** Adds the SOFL files in the directory of the file `uri`. */
  addSiblings(uri: string): void {
    if (!uri.startsWith('file:///')) return;
    for (const path of listFiles(dirname(getFileKey(uri)), FILE_PATTERN)) this.knownPaths.add(path);
  }

  /** Throws `VibratoError` if `text` exceeds the size limit; the file then counts as closed. */
  setOpenText(uri: string, text: string): void {
    this.closeFile(uri);
    assertSourceSize(getFileKey(uri), Buffer.byteLength(text));
    this.openFiles.set(getFileKey(uri), createSourceFile(uri, text));
  }

  closeFile(uri: string): void {
    this.openFiles.delete(getFileKey(uri));
  }

  private readSavedFile(path: string): SourceFile | undefined {
    try {
      const modifiedMs = statSync(path).mtimeMs;
      if (this.savedFiles.get(path)?.modifiedMs !== modifiedMs)
        this.savedFiles.set(path, { modifiedMs, file: { ...readSource(path), name: pathToFileURL(path).href } });
      return this.savedFiles.get(path)!.file;
    } catch {
      // A file that was deleted or is unreadable is not part of any specification.
      return undefined;
    }
  }

  private checkFile(file: SourceFile): CheckedDocument {
    const savedFiles = [...this.knownPaths].flatMap((path) =>
      this.openFiles.has(path) ? [] : (this.readSavedFile(path) ?? []),
    );
    const currentFiles = [...this.openFiles.values(), ...savedFiles];
    const group = findFileGroup(file, currentFiles);
    this.checkedGroups = this.checkedGroups.filter(({ specification }) =>
      specification.files.every((member) => currentFiles.includes(member)),
    );
    let checked = this.checkedGroups.find(
      ({ specification: { files } }) =>
        files.length === group.length && files.every((member, i) => member === group[i]),
    );
    if (!checked) this.checkedGroups.push((checked = indexSpecification(group)));
    return { ...checked, file };
  }

  /** Returns the open document `uri`, or `undefined` if it is not open. Results are cached until a file changes. */
  checkDocument(uri: string): CheckedDocument | undefined {
    const file = this.openFiles.get(getFileKey(uri));
    return file && this.checkFile(file);
  }

  checkOpenDocuments(): CheckedDocument[] {
    return [...this.openFiles.values()].map((file) => this.checkFile(file));
  }
}
