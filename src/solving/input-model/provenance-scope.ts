import type { IntervalScope } from '../../logic/analysis/propagate-intervals.js';
import { evaluateTerm } from '../../logic/evaluate.js';
import { EvaluationLimitError } from '../../logic/limits.js';
import { isConstant, isOperation } from '../../logic/terms/build.js';
import type { Binding, Call, Let, Term, Variable } from '../../logic/terms/term.js';
import type { Value } from '../../logic/values/value.js';
import type { InputNode } from './input-node.js';

/** The source of a variable's value, used to propagate a constraint on the variable back to the input variables. */
export type Provenance =
  | { readonly kind: 'input'; readonly node: InputNode }
  | { readonly kind: 'alias'; readonly term: Term; readonly scope: ProvenanceScope }
  | { readonly kind: 'member'; readonly domain: Term | undefined; readonly scope: ProvenanceScope };

interface ScopeEntry {
  readonly variable: Variable;
  readonly provenance: Provenance;
  readonly outer: ScopeEntry | undefined;
  value: Value | undefined;
}

/** An immutable environment that maps each variable in scope to its value and its `Provenance`. */
export class ProvenanceScope implements IntervalScope {
  private constructor(
    private readonly innermost: ScopeEntry | undefined,
    /** Number of enclosing function calls. */
    readonly callDepth: number,
  ) {}

  static fromInputs(
    variables: readonly Variable[],
    nodes: readonly InputNode[],
    values: readonly Value[] = [],
  ): ProvenanceScope {
    return variables.reduce(
      (scope, variable, i) => scope.addVariable(variable, { kind: 'input', node: nodes[i]! }, values[i]),
      new ProvenanceScope(undefined, 0),
    );
  }

  private addVariable(variable: Variable, provenance: Provenance, value?: Value): ProvenanceScope {
    return new ProvenanceScope({ variable, provenance, value, outer: this.innermost }, this.callDepth);
  }

  private findEntry(variable: Variable): ScopeEntry | undefined {
    let entry = this.innermost;
    while (entry && entry.variable !== variable) entry = entry.outer;
    return entry;
  }

  getProvenance(variable: Variable): Provenance | undefined {
    return this.findEntry(variable)?.provenance;
  }

  get(variable: Variable): Value | undefined {
    const entry = this.findEntry(variable);
    if (entry?.provenance.kind === 'alias' && entry.value === undefined) {
      entry.value = entry.provenance.scope.evaluateTerm(entry.provenance.term);
    }
    return entry?.value;
  }

  /** Returns the value of `term`, or `undefined` if it is undefined or exceeds an evaluation limit. */
  evaluateTerm(term: Term): Value | undefined {
    try {
      return evaluateTerm(term, this);
    } catch (error) {
      if (error instanceof EvaluationLimitError) return undefined;
      throw error;
    }
  }

  addBinding({ variable, domain }: Binding, value?: Value): ProvenanceScope {
    return this.addVariable(variable, { kind: 'member', domain, scope: this }, value);
  }

  addBindings(bindings: readonly Binding[]): ProvenanceScope {
    return bindings.reduce<ProvenanceScope>((scope, binding) => scope.addBinding(binding), this);
  }

  /** Returns the body of a call or `let`, or the definition of an alias variable, with the scope to evaluate it in. */
  inlineTerm(term: Term): readonly [Term, ProvenanceScope] | undefined {
    if (term.kind === 'call' || term.kind === 'let') return this.enterBody(term);
    const provenance = term.kind === 'variable' ? this.getProvenance(term.variable) : undefined;
    return provenance?.kind === 'alias' ? [provenance.term, provenance.scope] : undefined;
  }

  private enterBody(term: Call | Let): readonly [Term, ProvenanceScope] {
    const createAlias = (value: Term): Provenance => ({ kind: 'alias', term: value, scope: this });
    if (term.kind === 'let') return [term.body, this.addVariable(term.variable, createAlias(term.value))];
    const inner = term.func.parameters.reduce(
      (scope, parameter, i) => scope.addVariable(parameter, createAlias(term.args[i]!)),
      new ProvenanceScope(undefined, this.callDepth + 1),
    );
    return [term.func.body, inner];
  }

  /**
   * Returns the input nodes that `term` reads. With `mustCoverAll`, returns only nodes for which `term` ranges over
   * every value.
   */
  resolveNodes(term: Term, mustCoverAll: boolean = false): InputNode[] {
    if (term.kind === 'variable') {
      const provenance = this.getProvenance(term.variable);
      if (provenance?.kind === 'input') return getUnionMembers(provenance.node);
      if (provenance?.kind === 'alias') return provenance.scope.resolveNodes(provenance.term, mustCoverAll);
      return provenance?.domain ? provenance.scope.resolveElementNodes(provenance.domain, mustCoverAll) : [];
    }
    if (term.kind === 'field') {
      return this.resolveNodes(term.of, mustCoverAll).flatMap((node) =>
        getChildNodes(node, node.fieldNames.indexOf(term.name)),
      );
    }
    if (term.kind !== 'operation' || term.args.length === 0) return [];
    const first = term.args[0]!;
    switch (term.op) {
      case 'len':
      case 'card':
        return this.resolveNodes(isOperation(first, 'dom', 'inds') ? first.args[0]! : first, mustCoverAll).flatMap(
          (p) => p.sizeNode ?? [],
        );
      case 'index':
        return mustCoverAll && !this.isExhaustiveIndex(term.args[1]!)
          ? []
          : this.resolveElementNodes(first, mustCoverAll);
      case 'lookup':
        return mustCoverAll && !this.isExhaustiveIndex(term.args[1]!)
          ? []
          : this.resolveNodes(first, mustCoverAll).flatMap((node) => getChildNodes(node, 1));
      case 'hd':
      case 'get':
        return mustCoverAll ? [] : this.resolveElementNodes(first);
      case 'tl':
      case 'slice':
      case 'override':
      case 'union':
      case 'inter':
      case 'diff':
      case 'conc':
        return mustCoverAll ? [] : this.resolveNodes(first);
      case 'domrt':
      case 'domrb':
        return mustCoverAll ? [] : this.resolveNodes(term.args[1]!);
      default:
        return [];
    }
  }

  /** Returns the input nodes of the elements of the collection `term`. */
  resolveElementNodes(term: Term, mustCoverAll: boolean = false): InputNode[] {
    const inlined = term.kind === 'variable' && this.inlineTerm(term);
    if (inlined) return inlined[1].resolveElementNodes(inlined[0], mustCoverAll);
    if (isOperation(term, 'set', 'seq')) return term.args.flatMap((arg) => this.resolveNodes(arg, mustCoverAll));
    if (isOperation(term, 'elems', 'dom', 'union', 'conc'))
      return term.args.flatMap((arg) => this.resolveElementNodes(arg, mustCoverAll));
    if (isOperation(term, 'rng'))
      return this.resolveNodes(term.args[0]!, mustCoverAll).flatMap((node) => getChildNodes(node, 1));
    if (isOperation(term, 'dunion', 'dconc') && isOperation(term.args[0]!, 'set', 'seq')) {
      return term.args[0].args.flatMap((arg) => this.resolveElementNodes(arg, mustCoverAll));
    }
    if (term.kind === 'bound' && term.yields[0])
      return mustCoverAll ? [] : this.addBindings(term.bindings).resolveNodes(term.yields[0]);
    return this.resolveNodes(term, mustCoverAll).flatMap((node) => (node.sizeNode ? getChildNodes(node, 0) : []));
  }

  /** Returns true if `index` is a bound variable that ranges over all indices or keys of a collection. */
  private isExhaustiveIndex(index: Term): boolean {
    const provenance = index.kind === 'variable' ? this.getProvenance(index.variable) : undefined;
    const domain = provenance?.kind === 'member' ? provenance.domain : undefined;
    if (!domain) return false;
    if (!isOperation(domain, 'setRange')) return isOperation(domain, 'inds', 'dom');
    return isConstant(domain.args[0]!, 1) && isOperation(domain.args[1]!, 'len');
  }
}

function getUnionMembers(node: InputNode): InputNode[] {
  return node.kind === 'union' ? node.children : [node];
}

function getChildNodes(node: InputNode, index: number): InputNode[] {
  return node.children[index] ? getUnionMembers(node.children[index]) : [];
}
