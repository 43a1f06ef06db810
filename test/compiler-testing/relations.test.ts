import { describe, expect, test } from 'vitest';
import { confirmRelation } from '../../src/compiler-testing/ecpmr/relations/confirm-relation.js';
import { inferRelations } from '../../src/compiler-testing/ecpmr/relations/infer-relations.js';
import { AnalyzedProgram } from '../../src/compiler-testing/ecpmr/relations/analyzed-program.js';
import { requireProgram } from '../../src/snl/load.js';
import { parseSpecification } from '../../src/sofl/load.js';
import { readSource } from '../../src/source/read-source.js';
import { createSourceFile } from '../../src/source/source-file.js';

const createProgram = (variables, body) =>
  createSourceFile('p.snl', `program p var integer ${variables}; begin ${body} end.`);
const parseText = (text) => parseSpecification([createSourceFile('p.sofl', text)]);

describe('inference', () => {
  test("it finds C6's published reflection and a shift, as a specification that loads", () => {
    const { relations, specification } = inferRelations(readSource('specs/compiler/c6.snl'));
    expect(relations).toContainEqual(
      expect.objectContaining({
        kind: 'reflection',
        status: 'proved',
        pre: 's.n <> 10 and f.n = 20 - s.n',
        post: 'f.out1 = 20 - s.out1 and f.out2 = 20 - s.out2',
      }),
    );
    expect(relations).toContainEqual(expect.objectContaining({ kind: 'shift', status: 'proved' }));
    const loaded = parseText(specification);
    expect(loaded.diagnostics).toEqual([]);
    expect(loaded.relations.map(({ name }) => name)).toEqual(relations.map(({ name }) => name));
  });

  test('it finds a permutation and a scaling when variable names are SOFL keywords', () => {
    const file = createProgram('and, in', 'read(and); read(in); if and < in then write(in) else write(and) fi');
    const { relations, specification } = inferRelations(file);
    expect(relations.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['permutation', 'scaling']));
    expect(parseText(specification).relations).toHaveLength(relations.length);
  });

  test('a relation over an unbounded loop is only tested', () => {
    const { relations, notes } = inferRelations(
      createProgram('i, n', 'read(n); i := 0; while i < n do write(i); i := i + 1 endwh'),
    );
    expect(relations.find(({ kind }) => kind === 'prefix')).toMatchObject({ pre: 'f.n = s.n - 1', status: 'tested' });
    expect(notes.join()).toContain('loops');
  });

  test('a note gives the reason when no relation is inferred', () => {
    expect(inferRelations(createProgram('x', 'write(1)'))).toMatchObject({
      relations: [],
      notes: [expect.stringContaining('no input')],
    });
  });
});

describe('confirmation', () => {
  const getStatus = (body, pre, post) => {
    const text = `module M; process P(n: int) r: int end_process; relation R(s, f: P) pre ${pre} post ${post} end_relation; end_module;`;
    return confirmRelation(
      parseText(text).relations[0],
      new AnalyzedProgram(requireProgram(createProgram('n', `read(n); ${body}`))),
      1,
    ).status;
  };

  test('one input in four billion refutes a relation', () => {
    expect(getStatus('if n * 3 = 370371 then write(0) else write(n) fi', 'f.n = s.n + 1', 'f.r = s.r + 1')).toBe(
      'refuted',
    );
  });

  test('a relation that is undefined somewhere is not proved', () => {
    expect(getStatus('write(n)', 'f.n = s.n', '(f.r - 77777) div (s.r - 77777) = 1')).not.toBe('proved');
  });

  test('a relation with an unsatisfiable precondition or a mismatched signature is untested', () => {
    expect(getStatus('write(n)', 's.n < f.n and f.n < s.n', 'f.r = s.r')).toBe('untested');
    expect(getStatus('write(n); write(n)', 'f.n = s.n', 'f.r = s.r')).toBe('untested');
  });
});
