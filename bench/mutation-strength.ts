// What `mutate` finds on the subjects' specifications, in full and with one clause removed.
import { readFileSync } from 'node:fs';
import { loadSpecification } from '../src/api/load-specification.js';
import { mutate } from '../src/api/mutate.js';
import type { MutantResult } from '../src/mutation/result.js';
import { getOffset } from '../src/source/source-file.js';
import { collectFastCheckInputs } from './generators.js';
import { printTable } from './measure.js';
import type { Subject } from './subject.js';

const REFERENCE_CASE_COUNT = 10_000;

/** For each subject, a clause of its postcondition. */
const REMOVED_CLAUSES = {
  apportion: ' and Sum(parts) = cents',
  bezout: ' and a * x + b * y = g',
  enrolment: ' and granted = {}',
  irrigation: ' and alarm = (moisture < 0.15)',
  loan: ' and rate = (if customer and amount > 50000 then 390 else 450)',
  merge: ' and shared = card(inter(elems(a), elems(b)))',
  payroll: 'gross = earned\n        and ',
  rectangles: 'area = w * h\n             and ',
  warehouse: '\n          and orders = override(~orders, {order -> mk_Line(item, quantity)})',
};

function applyMutant({ source, language }: Subject, mutant: MutantResult): string {
  const start = getOffset({ name: mutant.file, text: source }, mutant);
  const deletion = language === 'snl' ? `while 0 = 1 do ${mutant.original} endwh` : ';';
  return `${source.slice(0, start)} ${mutant.replacement || deletion} ${source.slice(start + mutant.original.length)}`;
}

/** Returns the `mutants` that the subject's own oracle rejects, on random inputs or on the witness of a seeded fault. */
async function findFaultyMutants(subject: Subject, mutants: readonly MutantResult[]): Promise<MutantResult[]> {
  const samples = await collectFastCheckInputs(subject, REFERENCE_CASE_COUNT, 1);
  const inputs = [...subject.faults.map(({ witness }) => witness), ...samples];
  const suite = inputs.map(subject.fromNativeInputs);
  const faulty = [];
  for (const mutant of mutants)
    if ((await subject.findFirstFailure(applyMutant(subject, mutant), suite)) < Infinity) faulty.push(mutant);
  return faulty;
}

async function countWeakenedFindings({ name, specification, implementation }: Subject): Promise<number | string> {
  if (!Object.hasOwn(REMOVED_CLAUSES, name)) return '';
  const parts = readFileSync(specification, 'utf8').split(REMOVED_CLAUSES[name]);
  if (parts.length !== 2) throw new Error(`the clause of ${name} occurs ${parts.length - 1} times, not once`);
  const weakened = loadSpecification({ name: specification, text: parts.join('') });
  return (await mutate(weakened, { file: implementation })).counts.underspecified;
}

export async function benchmarkMutationStrength(subjects: Subject[]): Promise<void> {
  const rows = [];
  for (const subject of subjects) {
    const { mutants, counts } = await mutate(subject.parsedSpecification, { file: subject.implementation });
    const missed = await findFaultyMutants(
      subject,
      mutants.filter(({ status }) => status !== 'killed' && status !== 'timeout'),
    );
    for (const { line, original, replacement, status } of missed)
      console.error(`${subject.name}:${line}: ${original} to ${replacement} is faulty, but ${status}`);
    const { killed, timeout, equivalent, survived, underspecified } = counts;
    rows.push([
      subject.name,
      mutants.length,
      killed + timeout,
      missed.length,
      equivalent,
      survived,
      underspecified,
      await countWeakenedFindings(subject),
    ]);
  }
  printTable(
    'Mutation analysis',
    [
      'Subject',
      'Mutants',
      'Killed',
      'Missed',
      'Equivalent',
      'Survived',
      'Underspecified',
      'Underspecified without a clause',
    ],
    rows,
  );
}
