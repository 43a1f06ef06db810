// A subject is a directory with spec.sofl (one process), a correct impl.snl or impl.js, and subject.js. All are
// model-written. Values are in their JavaScript form. `inputValues` is an array of the inputs and then the stores, and
// `results` an array of the outputs and then the written stores. subject.js exports:
//
//   arbitrary                a fast-check arbitrary of `inputValues`, as a tester would write it; it may need `pre` as a filter
//   pre(...inputValues)            the types' ranges, the invariants and the precondition
//   oracle(inputValues, results)   whether the results are allowed; it shares no code with the implementation or with Vibrato
//   faults                   rows of [kind, find, replace, witness], where the witness is a `inputValues` that exposes the fault
//
// A fault is `easy` (most inputs that execute it expose it), `boundary` (at a limit that the specification states),
// `shape` (it needs related or structured values) or `internal` (in a branch that only the implementation has).
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

function replaceOnce(source, find, replace) {
  const parts = source.split(find);
  if (parts.length !== 2) throw new Error(`'${find}' occurs ${parts.length - 1} times, not once`);
  return parts.join(replace);
}

/** The subjects with structured inputs. The generator was not tuned on those that are `heldOut`. */
const GROUPS = {
  structured: ['avl-tree', 'b-tree', 'expression', 'heap', 'interval-set', 'shortest-path', 'version-order'],
  heldOut: ['address-block', 'build-order', 'rope'],
};

async function loadSubject(name) {
  const getPath = (file) => join(import.meta.dirname, name, file);
  const language = existsSync(getPath('impl.snl')) ? 'snl' : 'js';
  const implementation = getPath(`impl.${language}`);
  const source = readFileSync(implementation, 'utf8');
  const { arbitrary, pre, oracle, faults } = await import(pathToFileURL(getPath('subject.js')).href);
  return {
    name,
    group: Object.keys(GROUPS).find((group) => GROUPS[group].includes(name)) ?? 'basic',
    language,
    specification: getPath('spec.sofl'),
    implementation,
    source,
    arbitrary,
    pre,
    oracle,
    faults: faults.map(([kind, find, replace, witness], i) => ({
      id: `${kind}-${i + 1}`,
      kind,
      witness,
      source: replaceOnce(source, find, replace),
    })),
  };
}

/** Every subject, by name. `specification` and `implementation` are paths; each `source` is a program's text. */
export function loadSubjects() {
  const directories = readdirSync(import.meta.dirname, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return Promise.all(
    directories
      .map(({ name }) => name)
      .sort()
      .map(loadSubject),
  );
}
