import { isConstant, isOperation } from '../../logic/terms/build.js';
import type { Term } from '../../logic/terms/term.js';
import { getUnionMembers, type Type } from '../../logic/terms/type.js';
import { isNullable, PORT_NIL, toNullableType } from './type-algebra.js';

/**
 * The syntax node that declares the type of a variable, field, function result or collection element. It is the same
 * object in every pass.
 */
type DeclarationNode = object;

function isExplicitNil(term: Term): boolean {
  if (isOperation(term, 'if')) return term.args.slice(1).some(isExplicitNil);
  return term.kind === 'let' ? isExplicitNil(term.body) : isConstant(term, null);
}

function getElementType(type: Type): Type | undefined {
  return type.kind === 'map' ? type.value : 'of' in type ? type.of : undefined;
}

/**
 * Infers which declarations are nullable. SOFL accepts `nil` at every type, but testing every variable with it would
 * produce irrelevant failures, so a type includes `nil` only if the specification uses `nil` there. One pass of the
 * context adds to `nullableNodes`, and the next pass applies them to the types.
 */
export class NilInference {
  /**
   * Maps each variable, field, function (for its result) and collection type (for its elements) to its declaration
   * node.
   */
  private readonly declarationNodes = new Map<object, DeclarationNode>();

  constructor(private readonly nullableNodes: Set<DeclarationNode>) {}

  applyNullability(node: DeclarationNode, declaredType: Type): Type {
    return this.nullableNodes.has(node) ? toNullableType(declaredType) : declaredType;
  }

  registerTarget<Target extends object>(target: Target, node: DeclarationNode | undefined): Target {
    if (node) this.declarationNodes.set(target, node);
    return target;
  }

  getDeclarationNode(target: object | undefined): DeclarationNode | undefined {
    return target && this.declarationNodes.get(target);
  }

  /** Returns the variable, field, function or collection type whose value `term` reads. */
  findTarget(term: Term): object | undefined {
    if (term.kind === 'variable') return term.variable;
    if (term.kind === 'call') return term.func;
    if (isOperation(term, 'index', 'lookup', 'hd')) return getUnionMembers(term.args[0]!.type).find(getElementType);
    if (term.kind !== 'field') return undefined;
    return getUnionMembers(term.of.type)
      .flatMap((type) => ('fields' in type ? type.fields : []))
      .find(({ name }) => name === term.name);
  }

  markNullable(target: object | undefined, type: Type): void {
    const node = this.getDeclarationNode(target);
    if (node && !isNullable(type)) this.nullableNodes.add(node);
  }

  /** Records that `value` is assigned to or compared with `target`, which has the type `type`. */
  recordValueFlow(target: object | undefined, type: Type, value: Term): void {
    if (isExplicitNil(value)) this.markNullable(target, type);
    const [targetElement, valueElement] = [getElementType(type), getElementType(value.type)];
    if (
      targetElement &&
      valueElement &&
      getUnionMembers(valueElement).some((member) => member.kind === 'nil' && member !== PORT_NIL)
    )
      this.markNullable(type, targetElement);
  }
}
