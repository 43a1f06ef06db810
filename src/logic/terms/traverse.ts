import type { Func, Term, Variable } from './term.js';

/**
 * Returns the direct subterms of `term` in evaluation order. For a call, these are the arguments and not the function
 * body.
 */
export function getChildren(term: Term): readonly Term[] {
  switch (term.kind) {
    case 'constant':
    case 'variable':
      return [];
    case 'operation':
    case 'call':
    case 'record':
    case 'hook':
      return term.args;
    case 'field':
    case 'is':
      return [term.of];
    case 'modify':
      return [term.of, term.to];
    case 'let':
      return [term.value, term.body];
    case 'bound':
      return [...term.bindings.flatMap(({ domain }) => domain ?? []), term.condition, ...term.yields];
  }
}

/** Returns `term` with `replace` applied to each direct subterm, or `term` itself if no subterm changed. */
export function mapChildren(term: Term, replace: (child: Term) => Term): Term {
  const oldChildren = getChildren(term);
  const newChildren = oldChildren.map((child) => replace(child));
  if (newChildren.every((child, i) => child === oldChildren[i])) return term;
  switch (term.kind) {
    case 'constant':
    case 'variable':
      return term;
    case 'operation':
    case 'call':
    case 'record':
    case 'hook':
      return { ...term, args: newChildren };
    case 'field':
    case 'is':
      return { ...term, of: newChildren[0]! };
    case 'modify':
      return { ...term, of: newChildren[0]!, to: newChildren[1]! };
    case 'let':
      return { ...term, value: newChildren[0]!, body: newChildren[1]! };
    case 'bound': {
      const bindings = term.bindings.map(({ variable, domain }) => ({
        variable,
        domain: domain && newChildren.shift(),
      }));
      return { ...term, bindings, condition: newChildren[0]!, yields: newChildren.slice(1) };
    }
  }
}

export function getBoundVariables(term: Term): readonly Variable[] {
  if (term.kind === 'let') return [term.variable];
  return term.kind === 'bound' ? term.bindings.map(({ variable }) => variable) : [];
}

const freeVariablesByTerm = new WeakMap<Term, ReadonlySet<Variable>>();

export function getFreeVariables(term: Term): ReadonlySet<Variable> {
  const cached = freeVariablesByTerm.get(term);
  if (cached) return cached;
  const free = new Set<Variable>(term.kind === 'variable' ? [term.variable] : []);
  for (const child of getChildren(term)) for (const variable of getFreeVariables(child)) free.add(variable);
  for (const variable of getBoundVariables(term)) free.delete(variable);
  freeVariablesByTerm.set(term, free);
  return free;
}

/** Returns true if any of `variables` occurs free in `term`. */
export function hasFreeVariable(term: Term, variables: readonly Variable[]): boolean {
  const free = getFreeVariables(term);
  return variables.some((variable) => free.has(variable));
}

/** Capture-avoiding substitution of `replacements` for free variables. Each enclosing binder gets fresh variables. */
export function substituteVariables(term: Term, replacements: ReadonlyMap<Variable, Term>): Term {
  const replaced = [...replacements.keys()];
  const cache = new Map<Term, Term>();
  const visit = (node: Term): Term => {
    if (!hasFreeVariable(node, replaced)) return node;
    if (node.kind === 'variable') return replacements.get(node.variable)!;
    if (!cache.has(node))
      cache.set(
        node,
        getBoundVariables(node).length > 0 ? substituteUnderBinder(node, replacements) : mapChildren(node, visit),
      );
    return cache.get(node)!;
  };
  return visit(term);
}

function substituteUnderBinder(term: Term, replacements: ReadonlyMap<Variable, Term>): Term {
  const freshVariables = new Map(getBoundVariables(term).map((variable) => [variable, { ...variable }]));
  const inner = new Map(replacements);
  for (const [oldVariable, variable] of freshVariables)
    inner.set(oldVariable, { kind: 'variable', variable, type: variable.type });
  const mapped = mapChildren(term, (child) => substituteVariables(child, inner));
  if (mapped.kind === 'let') return { ...mapped, variable: freshVariables.get(mapped.variable)! };
  if (mapped.kind !== 'bound') return mapped;
  return {
    ...mapped,
    bindings: mapped.bindings.map(({ variable, domain }) => ({ variable: freshVariables.get(variable)!, domain })),
  };
}

/** Returns every distinct subterm of `roots`, including those in the bodies of called functions. */
export function getReachableTerms(...roots: Term[]): Set<Term> {
  return collectReachableTerms(roots, ({ body }) => body);
}

function collectReachableTerms(roots: readonly Term[], getBody: (func: Func) => Term): Set<Term> {
  const visited = new Set(roots);
  for (const term of visited) {
    for (const child of getChildren(term)) visited.add(child);
    if (term.kind === 'call') visited.add(getBody(term.func));
  }
  return visited;
}

/** Rewrites `term` top-down. `replace` returns the replacement of a subterm, or `undefined` to rewrite its children. */
export function rewriteTerm(term: Term, replace: (node: Term, visit: (child: Term) => Term) => Term | undefined): Term {
  const cache = new Map<Term, Term>();
  const visit = (node: Term): Term => {
    if (!cache.has(node)) cache.set(node, replace(node, visit) ?? mapChildren(node, visit));
    return cache.get(node)!;
  };
  return visit(term);
}

/** Memoizes `compute` in a `WeakMap`. Its argument must be an immutable object, such as a term. */
export function memoizeByIdentity<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const cache = new WeakMap<K, V>();
  return (key) => {
    if (!cache.has(key)) cache.set(key, compute(key));
    return cache.get(key)!;
  };
}

/**
 * Returns a predicate that tests whether a term, or a function that it calls, has a subterm that satisfies `matches`.
 */
export function createSubtermTest(
  matches: (term: Term) => boolean,
  getBody = (func: Func): Term => func.body,
): (term: Term) => boolean {
  const matchesInFunction = memoizeByIdentity((func: Func) =>
    [...collectReachableTerms([getBody(func)], getBody)].some(matches),
  );
  const containsMatch: (term: Term) => boolean = memoizeByIdentity(
    (term: Term) =>
      matches(term) || getChildren(term).some(containsMatch) || (term.kind === 'call' && matchesInFunction(term.func)),
  );
  return containsMatch;
}

export const isRecursive = memoizeByIdentity((func: Func) =>
  [...getReachableTerms(func.body)].some((term) => term.kind === 'call' && term.func === func),
);

/** Returns the body of `func` with `args` substituted for its parameters. The argument types are not checked. */
export function inlineFunction(func: Func, args: readonly Term[]): Term {
  return substituteVariables(func.body, new Map(func.parameters.map((parameter, i) => [parameter, args[i]!])));
}
