// Writes the suites in generated/ from the examples in specs/. With --check, names the stale ones and writes nothing.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';

const CASE_COUNT = '30';

function generateSuite(...args) {
  const options = { cwd: 'generated', encoding: 'utf8', stdio: 'pipe' };
  return execFileSync(process.execPath, ['../dist/cli.js', 'generate', ...args, '--cases', CASE_COUNT], options);
}

mkdirSync('generated', { recursive: true });
const suites = new Map();
for (const name of readdirSync('specs')) {
  const stem = `specs/${name}/${name}`;
  if (!existsSync(`${stem}.sofl`)) continue;
  suites.set(`generated/${name}.suite.json`, generateSuite(`../${stem}.sofl`));
  const module = [`${stem}.ts`, `${stem}.js`].find(existsSync);
  if (module)
    suites.set(
      `generated/${name}.test.js`,
      generateSuite(`../${stem}.sofl`, '--format', 'vitest', '--impl', `../${module}`),
    );
}

const files = new Set([...suites.keys(), ...readdirSync('generated').map((file) => `generated/${file}`)]);
const stale = [...files].filter((file) => !existsSync(file) || readFileSync(file, 'utf8') !== suites.get(file));
if (process.argv.includes('--check')) {
  for (const file of stale) console.log(`${file} is stale; run 'npm run generated'`);
  process.exitCode = stale.length > 0 ? 1 : 0;
} else {
  for (const file of stale) {
    if (suites.has(file)) writeFileSync(file, suites.get(file));
    else rmSync(file);
  }
}
