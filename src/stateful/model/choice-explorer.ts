// Stateless depth-first search over nondeterministic choices: an evaluation is repeated for each combination.
import { hasChoice } from '../../logic/analysis/totality.js';
import { EvaluationLimitError } from '../../logic/limits.js';
import { and, createQuantifier, isOperation } from '../../logic/terms/build.js';
import type { Term } from '../../logic/terms/term.js';
import { createSetType } from '../../logic/terms/type.js';
import { getItems } from '../../logic/values/items.js';
import { getValueKey, type Value } from '../../logic/values/value.js';
import { createTermInstrumenter } from '../../generation/model/instrument-terms.js';
import { rewritePositive } from '../../oracle/tolerance.js';

const MAX_COMBINATIONS = 1000;

/** Rewrites each `let x: S | p in predicate` of positive polarity to an `exists`, which need not have a finite domain. */
function liftChoosingLets(predicate: Term): Term {
  return rewritePositive(predicate, (term) =>
    term.kind === 'bound' && term.binder === 'choose'
      ? createQuantifier('exists', term.bindings, and(term.condition, liftChoosingLets(term.yields[0]!)))
      : term,
  );
}

export class ChoiceExplorer {
  /** The choices of the current combination, by site and set, so that evaluating a term twice gives one value. */
  private readonly choices = new Map<string, { index: number; readonly count: number }>();
  private siteCount = 0;

  /** Returns `predicate` with each `get` and choosing `let` under the control of `forEachCombination`. */
  controlChoices(predicate: Term): Term {
    if (!hasChoice(predicate)) return predicate;
    return createTermInstrumenter((term, original, enclosingFunction) => {
      if (!hasChoice(original) || (enclosingFunction && !this.hasRelevantChoice(enclosingFunction))) return term;
      if (isOperation(term, 'get')) return this.createChoice(term.args[0]!, term);
      if (term.kind !== 'bound' || term.binder !== 'choose') return term;
      return this.createChoice({ ...term, binder: 'set', type: createSetType(term.type) }, term);
    })(liftChoosingLets(predicate));
  }

  /** False for a commutative fold, whose result does not depend on its choices. */
  private hasRelevantChoice(func: Extract<Term, { kind: 'call' }>['func']): boolean {
    return hasChoice({ kind: 'call', func, args: [], type: func.result });
  }

  private createChoice(set: Term, { type }: Term): Term {
    const site = this.siteCount++;
    const run = (value: Value): Value | undefined => {
      const items = getItems(value);
      if (items.length <= 1) return items[0];
      return items[this.choices.getOrInsert(`${site}:${getValueKey(value)}`, { index: 0, count: items.length }).index];
    };
    return { kind: 'hook', run, args: [set], type };
  }

  /** Calls `evaluate` once per combination of choices. Throws `EvaluationLimitError` beyond `MAX_COMBINATIONS`. */
  forEachCombination(evaluate: () => void): void {
    this.choices.clear();
    for (let count = 0; count < MAX_COMBINATIONS; count++) {
      evaluate();
      if (!this.advanceChoices()) return;
    }
    throw new EvaluationLimitError(`the postcondition has more than ${MAX_COMBINATIONS} combinations of choices`);
  }

  private advanceChoices(): boolean {
    for (const [key, choice] of [...this.choices].reverse()) {
      if (++choice.index < choice.count) return true;
      this.choices.delete(key);
    }
    return false;
  }
}
