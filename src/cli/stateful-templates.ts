import type { SourceFile } from '../source/source-file.js';

const SPECIFICATION: SourceFile = {
  name: 'history.sofl',
  text: `/* An undo history that forgets its oldest entry when it is full. Replace it with your own system. */
module SYSTEM_History;

/* The model of the state. The implementation can keep its own in any form. */
var capacity: nat;
    entries: seq of string;

/* Every call sequence starts here. The inputs go to the constructor. */
process Init(limit: nat)
ext  wr capacity wr entries
pre  limit <= 10
post capacity = limit and entries = []
end_process;

/* ~entries is the store before the call. */
process Record(entry: string)
ext  rd capacity wr entries
post entries = conc(if len(~entries) < capacity then ~entries else tl(~entries), [entry])
end_process;

process Undo() entry: string | empty: sign
ext  wr entries
post if ~entries = [] then bound(empty) and entries = []
     else entry = ~entries(len(~entries)) and entries = [~entries(i) | i: inds(~entries) & i < len(~entries)]
end_process;

end_module;
`,
};

function renderClass(annotate: (type: string) => string): string {
  return `// Change \`>\` to \`>=\` or \`shift\` to \`pop\`, run the test again, and see what Vibrato reports.
export class History {
  #limit${annotate('number')};
  #entries${annotate('string[]')} = [];

  constructor(limit${annotate('number')}) {
    this.#limit = limit;
  }

  record(entry${annotate('string')})${annotate('void')} {
    this.#entries.push(entry);
    if (this.#entries.length > this.#limit) this.#entries.shift();
  }

  undo()${annotate('string | undefined')} {
    return this.#entries.pop();
  }
}
`;
}

/** The specification and the implementation of a live system, by language. */
export const STATEFUL_TEMPLATES: Readonly<Record<string, readonly SourceFile[]>> = {
  js: [SPECIFICATION, { name: 'history.mjs', text: renderClass(() => '') }],
  ts: [SPECIFICATION, { name: 'history.ts', text: renderClass((type) => `: ${type}`) }],
};
