import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { fromBigInt, createRatio } from '../../../src/logic/values/number.js';
import { internFieldNames, createMapValue, RecordValue, createSetValue } from '../../../src/logic/values/value.js';
import { PacketReader, PacketWriter } from '../../../src/targets/module/ipc-codec.js';
import { createRunParameters } from '../../support/runs.js';

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.maxSafeInteger(),
    fc.bigInt().map(fromBigInt),
    fc.tuple(fc.bigInt(), fc.bigInt({ min: 1n })).map(([n, d]) => createRatio(n, d)),
    fc.constantFrom(null, true, false, 'a', '😀', '<A>'),
    fc.array(tie('value')),
    fc.array(tie('value')).map(createSetValue),
    fc.array(fc.tuple(tie('value'), tie('value'))).map(createMapValue),
    fc
      .array(tie('value'))
      .map((fields) => new RecordValue(internFieldNames(fields.map((_, i) => ({ name: `f${i}` }))), fields)),
  ),
}));

it('round-trips arbitrary results and traces', async () => {
  const property = fc.property(
    fc.array(value),
    fc.array(fc.double({ noNaN: true }).map((n) => n + 0)),
    (results, comparisons) => {
      const trace = { paths: [1], branches: [0, 2], comparisons };
      const outcomes = [
        { kind: 'returned', results },
        { kind: 'error', message: 'no', line: 1 },
      ];
      const writer = new PacketWriter();
      for (const outcome of outcomes) writer.writeExecution(outcome, trace, 0.5);
      const reader = new PacketReader(structuredClone(writer.toPacket()));
      for (const outcome of outcomes) expect(reader.readExecution()).toEqual({ outcome, trace, limitUsage: 0.5 });
      expect(reader.isExhausted).toBe(true);
    },
  );
  await fc.assert(property, createRunParameters(100));
});
