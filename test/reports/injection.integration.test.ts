import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { createTestDirectory, runVibrato } from '../cli/support.js';
import {
  INJECTION_ENV,
  INJECTION_FILES,
  INJECTION_COMMANDS,
  CONTROL_CHARACTER,
  PRINTABLE_PAYLOAD,
} from './injection.js';
import { parseXml } from './xml.js';

test.for(['check', 'test', 'compiler'] as const)(
  'injection payloads are escaped in every report of %s',
  async (command) => {
    const cwd = createTestDirectory(INJECTION_FILES);
    const args = INJECTION_COMMANDS[command].toSpliced(1, 0, '--html', 'report.html', '--junit', 'junit.xml');
    const { exitCode, stdout, stderr } = await runVibrato(args, { cwd, env: INJECTION_ENV });
    expect(exitCode, stderr).toBe(1);
    const [html, xml] = ['report.html', 'junit.xml'].map((file) => readFileSync(join(cwd, file), 'utf8')) as [
      string,
      string,
    ];
    for (const raw of [stdout, stderr, html, xml]) expect(raw).not.toMatch(CONTROL_CHARACTER);

    const { document } = parseHTML(html);
    expect([...document.querySelectorAll('script, img')].map(({ localName }) => localName)).toEqual(['script']);
    const junit = parseXml(xml)
      .map(({ text }) => text)
      .join();
    for (const text of [stdout, document.querySelector('main')!.textContent, junit])
      expect(text).toContain(PRINTABLE_PAYLOAD);
    expect(stdout).toContain('\\u0001');
  },
);
