import type { Func } from '../../../logic/terms/term.js';
import type { Type } from '../../../logic/terms/type.js';
import { internFieldNames } from '../../../logic/values/value.js';
import { createLiteral, encodeIntervalConstraint, floor, isEqualTo, isIntegral } from '../formulas/arithmetic.js';
import { and, conjoinAll, disjoinAll, type Expr, SMT_FALSE, SMT_TRUE } from '../formulas/formula.js';
import type { FreshValueFactory } from './fresh-values.js';
import { isTrueForAll, isTrueForSome } from './guarded-list.js';
import { getFingerprint, isDefined, listPositions, type SymbolicValue, type Variant } from './symbolic-value.js';
import { getTypeInterval } from './type-domains.js';

/** Encodes whether symbolic values are members of types, including the types' invariants. */
export class TypeMembershipEncoder {
  private readonly cache = new WeakMap<SymbolicValue, Map<Type, Expr>>();
  /**
   * The checks in progress. An invariant can pass its value to a function whose parameter has the type being checked.
   */
  private readonly activeChecks: [Type, Expr][] = [];

  constructor(
    private readonly freshValues: FreshValueFactory,
    private readonly encodeInvariant: (invariant: Func, value: SymbolicValue) => Expr,
  ) {}

  /**
   * True while an invariant is being encoded. Recursive checks are then assumed to succeed, so results must not be
   * cached.
   */
  get isInInvariant(): boolean {
    return this.activeChecks.length > 0;
  }

  isMemberOfType(value: SymbolicValue, type: Type): Expr {
    const result = this.cache.get(value)?.get(type) ?? this.encodeMembership(value, type);
    if (!this.isInInvariant) this.cacheResult(value, type, result);
    return result;
  }

  cacheResult(value: SymbolicValue, type: Type, result: Expr): void {
    this.cache.getOrInsertComputed(value, () => new Map()).set(type, result);
  }

  private encodeMembership(value: SymbolicValue, type: Type): Expr {
    const matchesStructure =
      type.kind === 'union'
        ? this.isMemberOfUnion(value, type.members)
        : isTrueForSome(value.cases, (variant) => this.isVariantOfType(variant, type));
    if (matchesStructure === SMT_FALSE || !type.invariants?.length) return matchesStructure;
    const fingerprintNode = getFingerprint(value);
    if (this.activeChecks.some(([other, checked]) => other === type && checked === fingerprintNode))
      return matchesStructure;
    this.activeChecks.push([type, fingerprintNode]);
    try {
      return conjoinAll([
        matchesStructure,
        ...type.invariants.map((invariant) => this.encodeInvariant(invariant, value)),
      ]);
    } finally {
      this.activeChecks.pop();
    }
  }

  private isMemberOfUnion(value: SymbolicValue, members: readonly Type[]): Expr {
    const memberships = value.cases.map(({ item }) =>
      disjoinAll(members.map((member) => this.isMemberOfType({ cases: [{ guard: SMT_TRUE, item }] }, member))),
    );
    if (memberships.every((membership) => membership === SMT_TRUE)) return isDefined(value);
    return disjoinAll(value.cases.map(({ guard }, i) => and(guard, memberships[i]!)));
  }

  private isVariantOfType(variant: Variant, type: Type): Expr {
    if (type.kind === 'universal') return SMT_TRUE;
    switch (variant.kind) {
      case 'nil':
      case 'char':
        return type.kind === variant.kind ? SMT_TRUE : SMT_FALSE;
      case 'bool':
        return type.kind === 'bool' ? SMT_TRUE : type.kind === 'sign' ? variant.truth : SMT_FALSE;
      case 'number':
        if (type.kind !== 'int' && type.kind !== 'given') return type.kind === 'real' ? SMT_TRUE : SMT_FALSE;
        return and(isIntegral(variant.value), encodeIntervalConstraint(floor(variant.value), getTypeInterval(type)!));
      case 'enum': {
        if (type.kind !== 'enum') return SMT_FALSE;
        const { low, high } = variant.value;
        const codes = type.literals.map(this.freshValues.getEnumCode).filter((code) => low <= code && code <= high);
        return new Set(codes).size === high - low + 1
          ? SMT_TRUE
          : disjoinAll(codes.map((code) => isEqualTo(variant.value, createLiteral(code))));
      }
      case 'record':
        if (type.kind !== 'record' || internFieldNames(type.fields) !== variant.names) return SMT_FALSE;
        return conjoinAll(variant.fields.map((field, i) => this.isMemberOfType(field, type.fields[i]!.type)));
      case 'seq':
        return type.kind === 'seq'
          ? isTrueForAll(listPositions(variant), (position) => this.isMemberOfType(variant.at(position), type.of))
          : SMT_FALSE;
      case 'set':
        return type.kind === 'set'
          ? isTrueForAll(variant.members(), (item) => this.isMemberOfType(item, type.of))
          : SMT_FALSE;
      case 'map':
        if (type.kind !== 'map') return SMT_FALSE;
        return isTrueForAll(variant.keys.members(), (key) =>
          and(this.isMemberOfType(key, type.key), this.isMemberOfType(variant.at(key), type.value)),
        );
    }
  }
}
