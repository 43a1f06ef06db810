import { getExamplePath } from '../cli/support.js';

/** Injection payload without control characters. Every report format must reproduce it verbatim as text. */
export const PRINTABLE_PAYLOAD =
  "</script><img src=x onerror=pwn()>]]> &lt;&nbsp; '`${pwn()}`' \\n @vitest-environment none";
const CONTROL_PAYLOAD = '\u0001\u001b[31m\u009b\u202e';
export const PAYLOAD = `${PRINTABLE_PAYLOAD} " ${CONTROL_PAYLOAD}`;
export const CONTROL_CHARACTER = /(?![\t\n])[\p{Cc}\p{Bidi_Control}]/u;

const payloadLiteral = JSON.stringify(PAYLOAD);

/** A specification, modules, an SNL program and a compiler that contain or output the payload. */
export const INJECTION_FILES = {
  'echo.sofl': `module SYSTEM_Echo;
process Echo(__proto__: int, s: string) constructor: string /* ${PAYLOAD} */
post __proto__ > 0 and constructor = "${PRINTABLE_PAYLOAD}${CONTROL_PAYLOAD}" /* ${PAYLOAD} */
  or __proto__ < 0 and s <> "<img src=x>" and constructor = s
end_process;
end_module;
`,
  'right.mjs': `export const echo = (n, s) => (n > 0 ? ${JSON.stringify(PRINTABLE_PAYLOAD + CONTROL_PAYLOAD)} : s);\n`,
  'wrong.mjs': `export function echo(n, s) {
  if (s === '</svg><img src=x>') return ${payloadLiteral}; // ${PAYLOAD}
  if (n < -5) throw new Error(${payloadLiteral});
  return n > 0 ? ${payloadLiteral} : s;
}
`,
  'program.snl': `{ ${PAYLOAD.replace('}', '')} }
program p var integer x; begin read(x); if x < 5 then write(x) else write(0) fi end.
`,
  'compiler.sh': `if grep -q ' < ' "$1"; then printf '%s\\n' "$SAID" >&2; exit 1; fi\nexec "$NODE" "$SNLC" "$1"\n`,
};

export const INJECTION_ENV = {
  NODE: process.execPath,
  SNLC: getExamplePath('compiler/snlc.js'),
  SAID: `error: ${PAYLOAD}`,
};

export const INJECTION_COMMANDS = {
  check: ['check', 'echo.sofl', '--strict'],
  test: ['test', 'echo.sofl', '--impl', 'wrong.mjs', '--cases', '100'],
  compiler: ['compiler', 'program.snl', '--cases', '2', '--', 'sh', 'compiler.sh', '{source}'],
};
