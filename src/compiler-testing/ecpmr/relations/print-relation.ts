import { simplifyTerm } from '../../../logic/analysis/simplify.js';
import { and, arithmetic, numeral, or, reference } from '../../../logic/terms/build.js';
import { printTerm } from '../../../logic/terms/print.js';
import type { Term, Variable } from '../../../logic/terms/term.js';
import { getReachableTerms, substituteVariables } from '../../../logic/terms/traverse.js';
import { INT } from '../../../logic/terms/type.js';
import type { EquivalenceClass } from '../../../snl/paths/equivalence-classes.js';
import { parseSpecification } from '../../../sofl/load.js';
import type { Relation } from '../../../sofl/specification.js';
import { FIXED_TOKEN_TYPES } from '../../../sofl/syntax/tokens.js';
import { isError } from '../../../source/diagnostic.js';
import { createSourceFile } from '../../../source/source-file.js';
import type { InferredRelation } from '../../result.js';
import type { AnalyzedProgram } from './analyzed-program.js';
import type { CandidateRelation, OutputRelation } from './fit-relations.js';
import type { AffineInput } from './input-transforms.js';

/** The signature of the SOFL process that models a program. */
export interface ProgramSignature {
  readonly name: string;
  readonly inputs: readonly string[];
  /** The equivalence classes' variables that correspond to `inputs`. */
  readonly variables: readonly Variable[];
  /** Output names. Undefined if the number of outputs varies. */
  readonly outputs: readonly string[] | undefined;
}

type RelationDeclaration = Pick<InferredRelation, 'name' | 'pre' | 'post'> & Partial<Pick<InferredRelation, 'status'>>;

const MAX_NAMED_OUTPUTS = 8;
/** Size limits that keep a printed precondition readable. */
const MAX_CONDITION_LENGTH = 100;
const MAX_CONDITION_TERMS = 200;

function printAffine(operand: string, { scale, offset }: Pick<AffineInput, 'scale' | 'offset'>): string {
  if (scale === -1) return offset === 0 ? `-${operand}` : `${offset} - ${operand}`;
  const scaled = scale === 1 ? operand : `${scale} * ${operand}`;
  return offset === 0 ? scaled : `${scaled} ${offset < 0 ? '-' : '+'} ${Math.abs(offset)}`;
}

/**
 * Prints the precondition of a candidate. Returns undefined if its scope exceeds `MAX_CONDITION_TERMS` or
 * `MAX_CONDITION_LENGTH`.
 */
export function printInputRelation(
  { transform, scope }: CandidateRelation,
  { inputs, variables }: ProgramSignature,
): string | undefined {
  const source = inputs.map((name) => reference({ name: `s.${name}`, type: INT }));
  const followUp = transform.inputs.map(({ from, scale, offset }) =>
    arithmetic('+', arithmetic('*', numeral(scale), source[from]!), numeral(offset)),
  );
  const instantiateCondition = (condition: Term, terms: readonly Term[]): Term =>
    substituteVariables(condition, new Map(variables.map((variable, i) => [variable, terms[i]!])));
  const scopeCondition =
    'term' in scope
      ? instantiateCondition(scope.term, source)
      : or(
          ...scope.map(([first, second]) =>
            simplifyTerm(
              and(instantiateCondition(first.condition, source), instantiateCondition(second.condition, followUp)),
            ),
          ),
        );
  if (getReachableTerms(scopeCondition).size > MAX_CONDITION_TERMS) return undefined;
  const text = printTerm(simplifyTerm(scopeCondition));
  if (text.length > MAX_CONDITION_LENGTH) return undefined;
  const equations = transform.inputs.map(
    (affine, i) => `f.${inputs[i]} = ${printAffine(`s.${inputs[affine.from]}`, affine)}`,
  );
  return [...(text === 'true' ? [] : [/ or |\b(let|if) /.test(text) ? `(${text})` : text]), ...equations].join(' and ');
}

export function printOutputRelation(outputRelation: OutputRelation, { outputs }: ProgramSignature): string {
  if (outputRelation.kind === 'affine') {
    const getOutputName = (outputIndex: number): string => outputs?.[outputIndex] ?? `written(${outputIndex + 1})`;
    return outputRelation.outputs
      .map(
        (item) => `f.${getOutputName(item.outputIndex)} = ${printAffine(`s.${getOutputName(item.outputIndex)}`, item)}`,
      )
      .join(' and ');
  }
  if (outputRelation.kind === 'prefix')
    return 'len(f.written) <= len(s.written) and f.written = s.written(1, len(f.written))';
  return (outputs ?? ['written']).map((name) => `f.${name} = s.${name}`).join(' and ');
}

export function printSpecification(
  { name, inputs, outputs }: ProgramSignature,
  relations: readonly RelationDeclaration[],
): string {
  const printParameters = (names: readonly string[]): string => (names.length > 0 ? `${names.join(', ')}: int` : '');
  const declarations = relations.map(({ name: relationName, pre, post, status }) => {
    const comment = status === 'proved' ? 'Proved for all runs that are defined.' : 'Tested, but not proved.';
    return `/* ${comment} */\nrelation ${relationName}(s, f: ${name})\npre  ${pre}\npost ${post}\nend_relation;`;
  });
  const process = `process ${name}(${printParameters(inputs)}) ${outputs ? printParameters(outputs) : 'written: rest seq of int'}\nend_process;`;
  return `${[`module SYSTEM_${name};`, process, ...declarations, 'end_module;'].join('\n\n')}\n`;
}

/**
 * Prints `relation` as a specification and parses it, as a user would load it. Returns undefined if it has an error.
 */
export function parseRelation(signature: ProgramSignature, relation: RelationDeclaration): Relation | undefined {
  const { relations, diagnostics } = parseSpecification([
    createSourceFile('', printSpecification(signature, [relation])),
  ]);
  return diagnostics.some(isError) ? undefined : relations[0];
}

/** Derives the process signature of a program. Its name and input names are kept if they are valid SOFL identifiers. */
export function deriveProgramSignature(
  { checked, bounds }: AnalyzedProgram,
  classes: readonly EquivalenceClass[],
): ProgramSignature {
  const { name } = checked.main.source;
  const [longest] = classes.toSorted((a, b) => b.inputs.length - a.inputs.length);
  const variables = longest?.inputs.map(({ variable }) => variable) ?? [];
  const count = longest?.outputs.length ?? 0;
  const isFixed = classes.every(({ outputs }) => outputs.length === count) && count > 0 && count <= MAX_NAMED_OUTPUTS;
  // If the partition is incomplete, an unexplored class may write any number of values.
  const outputs = isFixed && bounds.length === 0 ? Array.from({ length: count }, (_, i) => `out${i + 1}`) : undefined;
  const originalSignature = {
    name: name[0]!.toUpperCase() + name.slice(1),
    inputs: variables.map((variable) => variable.name),
    variables,
    outputs,
  };
  const pre = [...originalSignature.inputs.map((input) => `f.${input} = s.${input} - 1`), 'true'].join(' and ');
  // Keywords are contextual, so a successful trial parse does not show that one is valid as a name everywhere.
  const hasKeyword = [originalSignature.name, ...originalSignature.inputs].some((identifier) =>
    FIXED_TOKEN_TYPES.has(identifier.toLowerCase()),
  );
  return !hasKeyword && parseRelation(originalSignature, { name: 'Trial', pre, post: 'true' })
    ? originalSignature
    : { ...originalSignature, name: 'Program', inputs: variables.map((_, i) => `in${i + 1}`) };
}
