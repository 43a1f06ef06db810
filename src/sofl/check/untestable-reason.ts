import { getLineNumber, type Span } from '../../source/source-file.js';
import type { CompileError } from '../diagnostic-collector.js';
import type { ProcessStatus } from '../specification.js';

/** The reason why a declaration, and every process that depends on it, cannot be tested. */
export type UntestableReason =
  | { readonly kind: 'compile-error'; readonly error: CompileError }
  | { readonly kind: 'prose'; readonly span: Span }
  | { readonly kind: 'class' | 'no-definition' }
  /** `decomposition` is the name after `decom`. */
  | { readonly kind: 'no-postcondition'; readonly decomposition?: string; readonly hasExplicitBody?: boolean }
  /** The process of a relation has an error or prose in its signature or precondition. */
  | { readonly kind: 'unusable-process'; readonly processName: string }
  /** The transitive dependency with the label `label` is untestable because of `cause`. */
  | { readonly kind: 'dependency'; readonly label: string; readonly cause: UntestableReason };

export type UntestableStatus = Exclude<ProcessStatus, 'testable'>;

export const STATUSES_BY_SEVERITY: readonly UntestableStatus[] = ['invalid', 'informal', 'unspecified'];

export function getUntestableStatus(reason: UntestableReason): UntestableStatus {
  switch (reason.kind) {
    case 'compile-error':
      return 'invalid';
    case 'prose':
    case 'unusable-process':
      return 'informal';
    case 'class':
    case 'no-definition':
    case 'no-postcondition':
      return 'unspecified';
    case 'dependency':
      return getUntestableStatus(reason.cause);
  }
}

/** Formats `reason` as a clause in which `pronoun` refers to the untestable declaration. */
export function formatUntestableReason(reason: UntestableReason, pronoun: string = 'it'): string {
  switch (reason.kind) {
    case 'compile-error':
      return `${pronoun} has an error on line ${getLineNumber(reason.error.span)}: ${reason.error.message}`;
    case 'prose':
      return `${pronoun} has prose on line ${getLineNumber(reason.span)}`;
    case 'class':
      return `${pronoun} is a class`;
    case 'no-definition':
      return `${pronoun} has no definition yet`;
    case 'no-postcondition': {
      const clause = `${pronoun} has no postcondition`;
      if (reason.decomposition) return `${clause}, and is decomposed into ${reason.decomposition}`;
      return reason.hasExplicitBody ? `${clause}, and has only an 'explicit' body` : clause;
    }
    case 'unusable-process':
      return `process ${reason.processName} has an error, or prose for a precondition`;
    case 'dependency':
      return `${pronoun} depends on ${reason.label}, ${formatUntestableReason(reason.cause, 'which')}`;
  }
}
