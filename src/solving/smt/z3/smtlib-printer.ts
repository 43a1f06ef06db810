import { collectNodes, type Expr, isOperator } from '../formulas/formula.js';

/** Prints nodes as SMT-LIB in one theory. Names in a script are generated, and never taken from user input. */
export interface TheoryPrinter {
  printSort(expr: Expr): string;
  /** Prints `expr`, given its printed operands `args`. */
  printNode(expr: Expr, args: readonly string[]): string;
  /**
   * Prints the constraint that `text`, the value of the unknown or bound variable `expr`, lies in the interval of
   * `expr`.
   */
  printRangeConstraint(expr: Expr, text: string): string;
}

function printNumeral(value: number): string {
  return value < 0 ? `(- ${-value})` : `${value}`;
}

function printApplication(name: string, args: readonly string[]): string {
  return args.length === 0 ? name : `(${name} ${args.join(' ')})`;
}

export const ARITHMETIC_PRINTER: TheoryPrinter = {
  printSort: ({ sort }) => sort,
  printNode: ({ name }, args) => printApplication(name, args),
  printRangeConstraint({ low, high }, text) {
    const operands = [
      ...(low > -Infinity ? [printNumeral(low)] : []),
      text,
      ...(high < Infinity ? [printNumeral(high)] : []),
    ];
    return operands.length > 1 ? printApplication('<=', operands) : 'true';
  },
};

export function printDeclaration(unknown: Expr, printer: TheoryPrinter): string {
  const { name, args } = unknown;
  const declared = `(declare-fun ${name} (${args.map(({ sort }) => sort).join(' ')}) ${printer.printSort(unknown)})`;
  const call = printApplication(
    name,
    args.map((_, i) => `x${i}`),
  );
  const rangeConstraint = printer.printRangeConstraint(unknown, call);
  if (rangeConstraint === 'true') return declared;
  if (args.length === 0) return `${declared}(assert ${rangeConstraint})`;
  const parameters = args.map(({ sort }, i) => `(x${i} ${sort})`).join('');
  return `${declared}(assert (forall (${parameters}) (! ${rangeConstraint} :pattern (${call}))))`;
}

/**
 * Prints `(assert root)`. Each shared node is bound once by a `let`: at top level if it is closed, otherwise inside its
 * quantifier.
 */
export function printAssertion(root: Expr, printer: TheoryPrinter): string {
  const printReference = (expr: Expr): string => (expr.args.length === 0 ? printer.printNode(expr, []) : `n${expr.id}`);
  const printDefinition = (expr: Expr): string => {
    if (!isOperator(expr, 'exists')) return printer.printNode(expr, expr.args.map(printReference));
    const [variable, body] = expr.args as [Expr, Expr];
    const inner = collectNodes([body], (part) => part.freeVariables.length > 0 && !isOperator(part, 'exists'));
    const text = printLetChain(
      inner.filter(({ freeVariables }) => freeVariables.length > 0),
      body,
    );
    return `(exists ((${variable.name} ${variable.sort})) (and ${printer.printRangeConstraint(variable, variable.name)} ${text}))`;
  };
  const printLetChain = (nodes: readonly Expr[], result: Expr): string => {
    const lets = nodes
      .filter(({ args }) => args.length > 0)
      .map((expr) => `(let ((n${expr.id} ${printDefinition(expr)}))`);
    return lets.join('') + printReference(result) + ')'.repeat(lets.length);
  };
  const closed = collectNodes([root]).filter(({ freeVariables }) => freeVariables.length === 0);
  return `(assert ${printLetChain(closed, root)})`;
}
