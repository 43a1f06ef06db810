// Bundles the command line, the library and each worker into dist/, with the licences of the bundled packages.
import { readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

/**
 * Dependencies that every command loads and that consist of many files, so that bundling them shortens start-up by
 * 4 to 22 ms each. All others are imported from node_modules, where users can audit and override them.
 */
const BUNDLED_PACKAGES = ['@exodus/bytes', 'chevrotain', 'commander'];

function readManifest(directory) {
  return JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
}

function formatNotice(packageDirectory) {
  const { name, version, license } = readManifest(packageDirectory);
  const files = readdirSync(packageDirectory).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  const texts = files.map((file) => readFileSync(join(packageDirectory, file), 'utf8').trim());
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

function writeNotices(metafiles) {
  const inputs = metafiles.flatMap((metafile) => Object.keys(metafile.inputs));
  const directories = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const notices = [
    'The files in this directory include the following packages.',
    ...[...directories].map(formatNotice).sort((a, b) => (a < b ? -1 : 1)),
  ];
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', `${notices.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`);
}

const { dependencies, peerDependencies } = readManifest('.');
const workers = readdirSync('src', { recursive: true }).filter((file) => file.endsWith('-worker.ts'));

const commonOptions = {
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node26',
  metafile: true,
  external: Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !BUNDLED_PACKAGES.includes(name)),
};

rmSync('dist/chunks', { recursive: true, force: true });
const results = await Promise.allSettled([
  ...workers.map((file) =>
    build({
      ...commonOptions,
      entryPoints: [join('src', file)],
      outfile: `dist/workers/${basename(file, '-worker.ts')}.js`,
    }),
  ),
  build({
    ...commonOptions,
    entryPoints: { cli: 'src/cli/main.ts', index: 'src/index.ts', runtime: 'src/runtime.ts' },
    outdir: 'dist',
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
  }),
]);
// esbuild has printed its errors already.
if (results.some(({ status }) => status === 'rejected')) process.exitCode = 1;
else writeNotices(results.map(({ value }) => value.metafile));
