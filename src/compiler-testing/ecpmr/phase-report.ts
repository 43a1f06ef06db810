import { printTerm } from '../../logic/terms/print.js';
import type { EquivalenceClass } from '../../snl/paths/equivalence-classes.js';
import { extractCommonSubterms } from '../../snl/symbolic/common-subterms.js';
import { PHASES, type ClassReport, type ProgramReport } from '../result.js';
import type { CompiledSlice } from './check-relation.js';

function formatCount(count: number, singular: string, plural: string = `${singular}s`): string {
  return `${count} ${count === 1 ? singular : plural}`;
}

/** Reports one equivalence class with the source text of its `slice` and the results of its runs. */
export function buildClassReport(
  equivalenceClass: EquivalenceClass,
  slice: string,
  { testResult }: CompiledSlice,
): ClassReport {
  return {
    id: equivalenceClass.id,
    condition: printTerm(extractCommonSubterms(equivalenceClass.condition)),
    outputs: equivalenceClass.outputs.map(({ term }) => printTerm(extractCommonSubterms(term))),
    ...(equivalenceClass.fault && {
      stopsAt: `${equivalenceClass.fault.kind.replaceAll('-', ' ')} on line ${equivalenceClass.fault.line}`,
    }),
    slice,
    compiled: testResult.compiled,
    runs: testResult.results.length,
    failed: testResult.results.filter(({ failure }) => failure).length,
  };
}

/** Returns a one-line summary for each of `PHASES`. */
export function summarizePhases(
  report: Pick<ProgramReport, 'name' | 'origin' | 'relations' | 'classes' | 'bounds'>,
  slices: readonly CompiledSlice[],
  bucketCount: number,
): ProgramReport['phases'] {
  const { name, origin, relations, classes, bounds } = report;
  const countWithStatus = (status: string): number => relations.filter((relation) => relation.status === status).length;
  const mappings = relations.flatMap((relation) => relation.mappings);
  const intraClassCount = mappings.filter((mapping) => new Set(mapping.classes).size === 1).length;
  const sumField = (field: 'tuples' | 'broken'): number =>
    mappings.reduce((total, mapping) => total + mapping[field], 0);
  const results = slices.flatMap(({ testResult }) => testResult.results);
  const accepted = slices.filter(({ testResult }) => testResult.compiled).length;
  const summaries = {
    collect:
      origin === 'given' ? 'a given program' : name.startsWith('mix ') ? 'a random program' : 'a built-in program',
    confirm:
      relations.length === 0
        ? 'no relation'
        : `${countWithStatus('proved') + countWithStatus('tested')} of ${formatCount(relations.length, 'relation')} confirmed (${countWithStatus('proved')} proved), ${countWithStatus('refuted')} refuted`,
    partition: `${formatCount(classes.length, 'class', 'classes')}${bounds.length > 0 ? ' within the bounds' : ''}; relations map ${formatCount(intraClassCount, 'time')} within one and ${mappings.length - intraClassCount} across several`,
    slice: `${formatCount(classes.length, 'slice')}, plus the whole program`,
    run: `${accepted} of ${slices.length} compiled; ${formatCount(results.length, 'run')}`,
    check: `${sumField('broken')} of ${formatCount(sumField('tuples'), 'tuple')} violated a relation; ${formatCount(results.filter(({ failure }) => failure).length, 'run')} failed, for ${formatCount(bucketCount, 'cause')}`,
  };
  return PHASES.map((phase) => ({ phase, summary: summaries[phase] }));
}
