/** The maximum nesting depth of brackets, quantifiers, `let` expressions and types. */
export const MAX_NESTING = 150;

/**
 * The maximum depth of one expression. Each `else if`, `case` arm and arithmetic operator in a chain adds one level.
 */
export const MAX_DEPTH = 500;

/**
 * The maximum number of items in a list, operands of one `and` or `or`, and scenarios in one functional scenario form.
 */
export const MAX_ITEMS = 10_000;

export const MAX_DIAGNOSTICS = 1000;
