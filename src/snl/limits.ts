/** The maximum number of lexical tokens in one program. */
export const MAX_TOKENS = 500_000;
/** The maximum combined nesting depth of statements, brackets and procedures. */
export const MAX_NESTING = 256;
/** The maximum depth of an expression tree, counted in operators. */
export const MAX_EXPRESSION_DEPTH = 1000;
export const MAX_PARAMETERS = 1000;
/** The maximum number of memory cells in the stack frame of one routine. */
export const MAX_FRAME_CELLS = 2 ** 22;
/** The maximum number of memory cells in all active stack frames. */
export const MAX_MEMORY_CELLS = 2 ** 24;
export const MAX_CALL_DEPTH = 100_000;
export const MAX_OUTPUT_VALUES = 1_000_000;
/** The maximum number of steps in one run. A step is approximately one statement. */
export const MAX_STEPS = 2_000_000_000;
export const MAX_DIAGNOSTICS = 100;

export const DEFAULT_MAX_CLASSES = 100;
export const DEFAULT_LOOP_BOUND = 20;
