// Bundles the extension, and copies the grammars and the licences beside it.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';

const { metafile } = await build({
  metafile: true,
  entryPoints: ['extension.js'],
  outfile: 'dist/extension.cjs',
  bundle: true,
  platform: 'node',
  external: ['vscode'],
});
const ASSETS = [
  '../../grammar/sofl.tmLanguage.json',
  '../../grammar/snl.tmLanguage.json',
  '../../LICENSE',
  'sofl-language.json',
];
for (const path of ASSETS) copyFileSync(path, `dist/${basename(path)}`);
const packageDirectories = new Set(
  Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/[^/]+/.exec(path) ?? []),
);
const notices = [...packageDirectories].flatMap((directory) =>
  readdirSync(directory)
    .filter((name) => /^licen[cs]e/i.test(name))
    .map((name) => `${basename(directory)}\n\n${readFileSync(`${directory}/${name}`, 'utf8')}`),
);
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', notices.join('\n\n'));
