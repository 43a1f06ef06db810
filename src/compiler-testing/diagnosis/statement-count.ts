// Diagnoses failures that depend on the number of statements, such as those of a register leak.
import { createWrite, listStatements, removeUnusedDeclarations, replaceStatements } from '../../snl/syntax/traverse.js';
import type { Statement } from '../../snl/syntax/tree.js';
import type { TestProgram } from '../programs/test-program.js';
import { createVariantProgram, type Variant, type Variation } from './variation.js';

/** A reduced program with fewer statements is not examined. */
const MIN_STATEMENTS = 7;
const DELETION_COUNT = 2;
const MAX_DUPLICATIONS = 3;

function getStatements({ checked }: TestProgram): Statement[] {
  return listStatements(checked.main.source);
}

/** Returns the first `count` statements of the main program, followed by a `write` of the last variable that they assign. */
function takePrefix({ checked }: TestProgram, count: number): Variant {
  const { source } = checked.main;
  const body = source.body.slice(0, count);
  const target = body.findLast((statement) => statement.kind === 'assign')?.target;
  return {
    program: removeUnusedDeclarations({ ...source, body: [...body, ...(target ? [createWrite(target)] : [])] }),
  };
}

/** Deletes statements from the end until fewer than `limit` remain, preferring those that do not affect the output. */
function* truncateProgram(start: TestProgram, limit: number): Generator<Variant> {
  // Deleting one statement at a time takes quadratic time, so a long program is first cut to a prefix.
  const isLong = getStatements(start).length > 2 * limit;
  let current = (isLong && createVariantProgram(start, takePrefix(start, limit - 2))) || start;
  if (getStatements(current).length > 2 * limit) return;
  const getOutput = ({ runs }: TestProgram): string => runs.map(({ expected }) => expected).join(';');
  const deleteStatement = (index: number): TestProgram | undefined => {
    const statement = getStatements(current)[index];
    const edited = replaceStatements(current.checked.main.source, (other) => (other === statement ? [] : undefined));
    const result = createVariantProgram(current, { program: removeUnusedDeclarations(edited) });
    return result && getStatements(result).length < getStatements(current).length ? result : undefined;
  };
  for (const preservesOutput of [true, false]) {
    for (let index = getStatements(current).length - 1; index >= 0 && getStatements(current).length >= limit; index--) {
      const result = deleteStatement(index);
      if (result && (!preservesOutput || getOutput(result) === getOutput(current))) current = result;
    }
  }
  if (getStatements(current).length < limit)
    yield { program: current.checked.main.source, inputs: current.runs.map(({ input }) => input) };
}

/**
 * Returns a variation for the statement count if the failure of `testProgram` disappears when a statement is deleted,
 * and returns when another one is then duplicated. `isFailing` compiles and runs a variant.
 */
export async function confirmStatementCount(
  testProgram: TestProgram,
  isFailing: (variant: TestProgram) => Promise<boolean>,
): Promise<Variation | undefined> {
  const statements = getStatements(testProgram);
  if (statements.length < MIN_STATEMENTS) return undefined;
  const simple = statements.filter(({ kind }) => kind === 'write' || kind === 'assign' || kind === 'call');
  const exchangeStatement = (deleted: Statement, duplicated?: Statement): TestProgram | undefined =>
    createVariantProgram(testProgram, {
      program: replaceStatements(testProgram.checked.main.source, (statement) =>
        statement === deleted ? [] : statement === duplicated ? [statement, statement] : undefined,
      ),
    });
  const isExchangeable = async (deleted: Statement): Promise<boolean> => {
    if (await isFailing(exchangeStatement(deleted)!)) return false;
    const others = simple.filter((other) => other !== deleted);
    const sameKindFirst = others.toSorted((a, b) => Number(b.kind === deleted.kind) - Number(a.kind === deleted.kind));
    for (const duplicated of sameKindFirst.slice(0, MAX_DUPLICATIONS)) {
      const variant = exchangeStatement(deleted, duplicated);
      if (variant && (await isFailing(variant))) return true;
    }
    return false;
  };
  const deletable = simple
    .values()
    .filter((statement) => {
      const variant = exchangeStatement(statement);
      return variant && getStatements(variant).length < statements.length;
    })
    .take(DELETION_COUNT)
    .toArray();
  if (deletable.length < DELETION_COUNT) return undefined;
  for (const deleted of deletable) if (!(await isExchangeable(deleted))) return undefined;
  const limit = statements.length;
  return {
    id: 'statement-count',
    description: `the number of statements (${limit} fail, one fewer passes)`,
    features: ['many-statements'],
    identifiesCause: true,
    isPresent: (other) => getStatements(other).length >= limit,
    createVariants: (other) => truncateProgram(other, limit),
  };
}
