import { parseProgram } from '../snl/syntax/parse.js';
import { printProgram } from '../snl/syntax/print.js';
import { mapRoutines } from '../snl/syntax/traverse.js';
import type { Declaration, TypeExpression } from '../snl/syntax/tree.js';
import { createSourceFile } from '../source/source-file.js';
import type { CompilerDriver } from './driver/driver.js';

/**
 * A semantics-preserving source rewrite for a compiler that rejects a construct. Without it, every program that uses
 * the construct would be rejected.
 */
export interface DialectRewrite {
  /** Programs that use the construct and write 1. */
  readonly samples: readonly string[];
  readonly apply: (text: string) => string;
  readonly note: string;
}

function nameAnonymousTypes(text: string): string {
  const { program } = parseProgram(createSourceFile('', text));
  if (!program) return text;
  let namePrefix = 'shape';
  while (text.includes(namePrefix)) namePrefix += 's';
  const declarationsByType = new Map<string, Declaration>();
  const nameDeclarationType = <T extends Declaration>(declaration: T): T => {
    const { type } = declaration;
    if (type.kind !== 'array' && type.kind !== 'record') return declaration;
    const key = JSON.stringify(type, (field, value: unknown) => (field === 'span' ? undefined : value));
    const { name } = declarationsByType.getOrInsert(key, { name: `${namePrefix}${declarationsByType.size + 1}`, type });
    return {
      ...declaration,
      type: { kind: 'named', name } satisfies TypeExpression,
    };
  };
  const renamed = mapRoutines(program, (routine) => ({
    ...routine,
    parameters: routine.parameters.map(nameDeclarationType),
    variables: routine.variables.map(nameDeclarationType),
  }));
  // Array and record types never refer to a named type, so all can be declared in the outermost scope.
  return declarationsByType.size > 0
    ? printProgram({ ...renamed, types: [...declarationsByType.values(), ...renamed.types] })
    : text;
}

/** `nameAnonymousTypes` must run first, because printing a program drops the value after `return`. */
const DIALECT_REWRITES: readonly DialectRewrite[] = [
  {
    samples: [
      'program demo\nvar array [0..2] of integer xs;\nbegin\n  xs[1] := 1;\n  write(xs[1])\nend.\n',
      'program demo\nvar record integer f; end rec;\nbegin\n  rec.f := 1;\n  write(rec.f)\nend.\n',
    ],
    apply: nameAnonymousTypes,
    note: 'The compiler rejects anonymous array and record types, so each type was given a name.',
  },
  {
    samples: ['program demo\nprocedure p();\nbegin\n  write(1);\n  return\nend\nbegin\n  p()\nend.\n'],
    apply: (text) => text.replace(/\breturn\b/g, 'return(0)'),
    note: 'The compiler requires a value after return, so return was rewritten as return(0).',
  },
];

/**
 * Returns the rewrites that improve the result of a sample program. A rewrite is adopted even if its result is
 * miscompiled, so that a finding names the form that the compiler accepts.
 */
export async function detectDialect(driver: CompilerDriver): Promise<DialectRewrite[]> {
  const [REJECTED, FAILED, PASSED] = [0, 1, 2];
  const rankOutcome = async (text: string): Promise<number> => {
    const { compileFailure, observations } = await driver.runJob({ text, runs: [{ input: [], expected: [1] }] });
    if (compileFailure) return compileFailure.kind === 'rejected' ? REJECTED : FAILED;
    return observations.every(({ termination }) => termination === 'normal') ? PASSED : FAILED;
  };
  const isImproved = async (text: string, { apply }: DialectRewrite): Promise<boolean> => {
    const rank = await rankOutcome(text);
    return rank < PASSED && (await rankOutcome(apply(text))) > rank;
  };
  const isRewriteNeeded = async (rewrite: DialectRewrite): Promise<boolean> =>
    (await Promise.all(rewrite.samples.map((text) => isImproved(text, rewrite)))).includes(true);
  const needed = await Promise.all(DIALECT_REWRITES.map(isRewriteNeeded));
  return DIALECT_REWRITES.filter((_, i) => needed[i]);
}
