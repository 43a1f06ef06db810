import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, type Browser, type Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { getExamplePath, createTestDirectory, runVibrato } from '../cli/support.js';
import { INJECTION_ENV, INJECTION_FILES, INJECTION_COMMANDS, PRINTABLE_PAYLOAD } from '../reports/injection.js';

const executablePath = process.env
  .PATH!.split(delimiter)
  .flatMap((directory) => ['chromium', 'chromium-browser'].map((name) => join(directory, name)))
  .find(existsSync);

describe.runIf(executablePath ?? process.env.CI)('in Chromium', () => {
  let browser: Browser;
  beforeAll(async () => {
    if (!executablePath) throw new Error('CI needs chromium on PATH');
    browser = await chromium.launch({ executablePath });
  });
  afterAll(() => browser?.close());

  /**
   * Runs Vibrato with `args`, opens the HTML report and calls `inspect`. Then asserts that the page fits 360 px and
   * causes no request, console message or error.
   */
  async function testReportPage(args: string[], inspect: (page: Page, stdout: string) => Promise<void>) {
    const cwd = createTestDirectory(INJECTION_FILES);
    const { stdout } = await runVibrato(args.toSpliced(1, 0, '--html', 'report.html'), { cwd, env: INJECTION_ENV });
    const url = pathToFileURL(join(cwd, 'report.html')).href;
    const page = await browser.newPage({ offline: true });
    onTestFinished(() => page.close());
    const events: string[] = [];
    page.on('console', (message) => events.push(message.text()));
    page.on('pageerror', (error) => events.push(error.message));
    page.on('request', (request) => events.push(request.url()));
    await page.goto(url);
    await inspect(page, stdout);
    await page.setViewportSize({ width: 360, height: 640 });
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
    expect(events).toEqual([url]);
  }

  test('the keyboard selects the highlighted path and the displayed plot in the test report', () =>
    testReportPage(
      ['test', getExamplePath('parking/parking.sofl'), '--impl', getExamplePath('parking/parking-faulty.snl')],
      async (page) => {
        expect(await page.locator('h1').innerText()).toBe('Failed');
        expect(await page.locator('.problem').first().innerText()).toContain('minutes = 15');

        const routine = page.locator('.routine').first();
        const getHighlightedLabels = async () =>
          (await routine.locator('.edge.selected text').allTextContents()).sort();
        expect(await getHighlightedLabels()).toEqual(['then']);
        await routine.getByRole('radio').first().focus();
        await page.keyboard.press('ArrowDown');
        expect(await getHighlightedLabels()).toEqual(['else', 'enter', 'leave', 'then']);
        expect(await page.locator('.line .badge.selected').count()).toBe(4);

        await page.getByRole('combobox').focus();
        for (const [key, scenario] of [
          ['Home', 'S1'],
          ['End', 'S3'],
        ] as const) {
          await page.keyboard.press(key);
          expect(await page.locator('.panel:visible figcaption').innerText()).toContain(scenario);
        }
        const fills = await page
          .locator('.panel:visible circle')
          .evaluateAll((dots) => dots.map((dot) => dot.getAttribute('fill')));
        expect(new Set(fills).size).toBeGreaterThan(1);
      },
    ));

  test('a link in the overview opens its process', () =>
    testReportPage(
      ['test', getExamplePath('library/library.sofl'), '--impl', getExamplePath('library/library.ts'), '--cases', '50'],
      async (page) => {
        expect(await page.locator('.tiles:visible').count()).toBe(0);
        await page.getByRole('link', { name: 'Overdue' }).press('Enter');
        expect(await page.locator('#process-2 .tiles').isVisible()).toBe(true);
      },
    ));

  test('the check report follows the system theme, and its button switches it', () =>
    testReportPage(['check', getExamplePath('triangle/triangle.sofl')], async (page) => {
      expect(await page.locator('.problem').first().innerText()).toContain('overlap');
      const getBackgroundColour = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
      const light = await getBackgroundColour();
      await page.emulateMedia({ colorScheme: 'dark' });
      expect(await getBackgroundColour()).not.toBe(light);
      await page.keyboard.press('Tab');
      await page.keyboard.press('Enter');
      expect(await getBackgroundColour()).toBe(light);
    }));

  test('the compiler report aligns slices side by side and filters features', () => {
    const [program, spec, config] = ['c6.snl', 'c6.sofl', 'snlc.json'].map((file) =>
      getExamplePath(`compiler/${file}`),
    );
    return testReportPage(
      ['compiler', program!, '--spec', spec!, '--config', config!, '--programs', '3'],
      async (page, stdout) => {
        expect(stdout).toMatch(/finding\[wrong-output\].*\n +\| program[^]*expected +.*\n +actual /);
        const slices = page.locator('#program-0 .slices .listing');
        const [left, right] = [await slices.nth(0).boundingBox(), await slices.nth(1).boundingBox()];
        expect(right!.y).toBe(left!.y);
        expect(right!.x).toBeGreaterThan(left!.x + left!.width);
        expect(await page.locator('li.success:visible').count()).toBeGreaterThan(0);
        await page.getByRole('checkbox').press('Space');
        expect(await page.locator('li.success:visible').count()).toBe(0);
      },
    );
  });

  test.for(['check', 'test', 'compiler'] as const)(
    'injection payloads are rendered as text in the %s report',
    (command) =>
      testReportPage(INJECTION_COMMANDS[command], async (page) => {
        expect(await page.locator('main').textContent()).toContain(PRINTABLE_PAYLOAD);
        expect(await page.locator('img, main script').count()).toBe(0);
      }),
  );
});
