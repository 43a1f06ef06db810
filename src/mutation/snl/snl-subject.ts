import type { Step } from '../../snl/check/ir.js';
import { loadProgram, requireProgram } from '../../snl/load.js';
import type { Statement } from '../../snl/syntax/tree.js';
import type { SourceFile } from '../../source/source-file.js';
import { createSnlTarget } from '../../targets/snl/snl-target.js';
import { getSpanText, type Mutant, type MutationSubject } from '../mutant.js';
import { createEquivalenceChecker } from './equivalence.js';
import { mutateStatement } from './operators.js';

/** The branch of a statement that no `if` or `while` encloses. */
const NO_BRANCH = -1;

function applyMutation({ span, replacement }: Omit<Mutant, 'id'>): SourceFile {
  const { name, text } = span.file;
  // SNL has no empty statement.
  const code = replacement || `while 0 = 1 do ${getSpanText(span)} endwh`;
  return { name, text: `${text.slice(0, span.start)} ${code} ${text.slice(span.end)}` };
}

/** Adds the statement of each of `steps` to `branches`, with the ID of the innermost branch that encloses it. */
function collectEnclosingBranches(steps: readonly Step[], branch: number, branches: Map<Statement, number>): void {
  for (const step of steps) {
    branches.set(step.source, branch);
    if (step.kind === 'while') collectEnclosingBranches(step.body, step.test.branch, branches);
    if (step.kind !== 'if') continue;
    collectEnclosingBranches(step.then, step.test.branch, branches);
    collectEnclosingBranches(step.else, step.test.branch + 1, branches);
  }
}

/** Returns the mutants of the SNL program in `file` that pass the type check. */
export function createSnlSubject(file: SourceFile): MutationSubject {
  const program = requireProgram(file);
  const branches = new Map<Statement, number>();
  for (const { body } of program.procedures) collectEnclosingBranches(body, NO_BRANCH, branches);
  const mutants = [...branches]
    .flatMap(([statement, branch]) => mutateStatement(statement).map((mutation) => ({ ...mutation, branch })))
    .filter((mutation) => loadProgram(applyMutation(mutation)).program)
    .sort((a, b) => a.span.start - b.span.start)
    .map((mutation, id) => ({ ...mutation, id }));
  const mutantsByBranch = Map.groupBy(mutants, ({ branch }) => branch);
  const getMutantIds = (branch: number): number[] => mutantsByBranch.get(branch)?.map(({ id }) => id) ?? [];
  return {
    mutants,
    createRunner(process) {
      let checkProgram: ReturnType<typeof createEquivalenceChecker> | undefined;
      return {
        findReachedMutants: async (_runInputs, executions) =>
          executions.map(({ trace }) => [NO_BRANCH, ...trace!.branches].flatMap(getMutantIds)),
        createTarget: (mutant, stepLimitFactor) => createSnlTarget(applyMutation(mutant), process, stepLimitFactor),
        checkEquivalence: (mutant, pre) =>
          (checkProgram ??= createEquivalenceChecker(program, process, pre))(requireProgram(applyMutation(mutant))),
        close: async () => {},
      };
    },
  };
}
