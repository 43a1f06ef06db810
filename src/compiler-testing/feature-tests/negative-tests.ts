import { loadProgram } from '../../snl/load.js';
import { createSourceFile, type SourceFile } from '../../source/source-file.js';
import type { InvalidProgram } from '../ecpmr/collect-programs.js';
import { Random } from '../../solving/random.js';
import { createInvalidProgram, STATIC_RULES, type StaticRule } from '../features/static-errors.js';
import { getFeatureStats, type CompilerTestContext } from '../test-context.js';

function describeFirstError(file: SourceFile): string {
  const { line, message } = loadProgram(file).diagnostics[0]!;
  return `line ${line}: ${message}`;
}

/** Compiles the user's invalid `programs` byte for byte. Each must be rejected. */
export async function testInvalidPrograms(
  { harness, buckets, incomplete }: CompilerTestContext,
  programs: readonly InvalidProgram[],
): Promise<void> {
  const failures = await Promise.all(programs.map(({ file, bytes }) => harness.runNegativeTest(file.text, bytes)));
  for (const [i, { file, errorCode }] of programs.entries()) {
    const [failure, error] = [failures[i], describeFirstError(file)];
    harness.notes.push(`${file.name} is not valid SNL (${error}), so the compiler must reject it.`);
    const rule = { id: `given ${errorCode}`, name: `a static error (${errorCode.replaceAll('-', ' ')})` };
    if (failure === 'undecided') incomplete.push({ reason: `${file.name} was not judged`, program: file.name });
    else if (failure) buckets.addNegativeTestFailure(rule, { program: file.text, error, origin: file.name }, failure);
    await harness.advanceProgress(file.name);
  }
}

/** Compiles programs with exactly one static error, at most `getProgramCount(rule.id)` per rule. */
export async function runNegativeTests(
  context: CompilerTestContext,
  getProgramCount: (id: string) => number,
): Promise<void> {
  const { harness, buckets } = context;
  const random = new Random(context.seed);
  const createInvalidPrograms = ({ id, violations }: StaticRule): string[] => {
    const nestedProgram = createInvalidProgram(random.pickElement(violations), random);
    return [...violations.map((violation) => createInvalidProgram(violation)), nestedProgram].slice(
      0,
      getProgramCount(id),
    );
  };
  const attempts = STATIC_RULES.flatMap((rule) =>
    createInvalidPrograms(rule).map(async (text) => {
      const program = harness.applyDialect({ text });
      const failure = await harness.runNegativeTest(program);
      await harness.advanceProgress('static errors');
      return { rule, program, failure };
    }),
  );
  for (const { rule, program, failure } of await Promise.all(attempts)) {
    const stats = getFeatureStats(context, rule.id);
    stats.programs++;
    if (failure === 'undecided') continue;
    if (!failure) stats.passed++;
    else {
      const example = {
        program,
        error: describeFirstError(createSourceFile('', program)),
        origin: `probe of ${rule.name}`,
      };
      stats.buckets.add(buckets.addNegativeTestFailure(rule, example, failure));
    }
  }
}
