import { isOperation } from '../../logic/terms/build.js';
import { printTerm } from '../../logic/terms/print.js';
import type { Term } from '../../logic/terms/term.js';
import { mapChildren } from '../../logic/terms/traverse.js';
import { extractCommonSubterms } from '../symbolic/common-subterms.js';

function replaceDivisionOperators(term: Term): Term {
  return mapChildren(isOperation(term, 'quot', 'div') ? { ...term, op: '/' } : term, replaceDivisionOperators);
}

/**
 * Prints `term` in SOFL syntax, but with SNL's `/`. SOFL has no truncating division, and its expansion would make the
 * output unreadable.
 */
export function printProgramTerm(term: Term): string {
  return printTerm(replaceDivisionOperators(extractCommonSubterms(term)));
}
