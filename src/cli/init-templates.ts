import type { SourceFile } from '../source/source-file.js';

export const SPECIFICATION_TEMPLATE: SourceFile = {
  name: 'postage.sofl',
  text: `/* What a parcel costs to send, in cents. Replace it with your own process. */
module SYSTEM_Postage;

process Postage(grams: nat, express: bool) cents: nat
/* What the caller must ensure. */
pre  grams <= 20000
/* What must be true afterwards. Each alternative becomes a scenario to test. */
post let base = if grams <= 500 then 400 else 400 + (grams - 500) div 10
     in cents = if express then 2 * base else base
end_process;

end_module;
`,
};

function renderModuleTemplate(signature: string): string {
  return `// Change 500 to 510 or \`>\` to \`<\`, run the test again, and see what Vibrato reports.
export function ${signature} {
  let cents = 400;
  if (grams > 500) cents += Math.floor((grams - 500) / 10);
  return express ? 2 * cents : cents;
}
`;
}

export const IMPLEMENTATION_TEMPLATES = {
  js: { name: 'postage.mjs', text: renderModuleTemplate('postage(grams, express)') },
  ts: { name: 'postage.ts', text: renderModuleTemplate('postage(grams: number, express: boolean): number') },
  snl: {
    name: 'postage.snl',
    text: `{ Change 500 to 510, run the test again, and see what Vibrato reports. }
program postage
var integer grams, express, cents;
begin
  read(grams);
  read(express);
  if 500 < grams then cents := 400 + (grams - 500) / 10 else cents := 400 fi;
  if express = 1 then write(2 * cents) else write(cents) fi
end.
`,
  },
} satisfies Record<string, SourceFile>;
