import { expect, it, onTestFinished } from 'vitest';
import { createJsonCodec } from '../../../src/targets/command/json-protocol.js';
import { JsonRunner } from '../../../src/targets/command/json-runner.js';
import { createSignature } from '../support.js';

/** Runs one case with a startup timeout of 0, since these programs never reply within the timeout. */
function attemptCase(command, timeoutMs) {
  const runner = new JsonRunner(command, createJsonCodec(createSignature()), 0);
  onTestFinished(() => runner.close());
  return runner.attemptCases([[1]], timeoutMs);
}

it.each([`cat > /dev/null; echo '{"outputs": {"y": 2}}'`, `read line; printf '{"outputs": {"y": 2}}'; read line`])(
  'reports an unflushed reply: %s',
  async (script) => {
    await expect(attemptCase(['sh', '-c', script], 200)).rejects.toMatchObject({ code: 'reply-not-flushed' });
  },
);

it('reports a program that never replies as a timeout', async () => {
  expect((await attemptCase(['sleep', '60'], 50)).executions).toMatchObject([{ outcome: { kind: 'timeout' } }]);
});
