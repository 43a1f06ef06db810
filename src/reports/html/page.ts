import { createHash } from 'node:crypto';
import type { RunSummary } from '../view-model/format.js';
import { PAGE_SCRIPT } from './script.js';
import { createElement, Markup, type Child } from '../markup.js';
import { STYLE } from './style.js';

/** Returns a Content Security Policy that blocks all network requests, and all scripts except `PAGE_SCRIPT`. */
function getContentSecurityPolicy(): string {
  const hash = createHash('sha256').update(PAGE_SCRIPT).digest('base64');
  return `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${hash}'`;
}

export function renderPage(
  commandName: string,
  subject: string,
  { level, outcome, text }: RunSummary,
  ...sections: Child[]
): string {
  const head = createElement(
    'head',
    createElement('meta', { charset: 'utf-8' }),
    createElement('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
    createElement('meta', { 'http-equiv': 'Content-Security-Policy', content: getContentSecurityPolicy() }),
    createElement('link', { rel: 'icon', href: 'data:,' }),
    createElement('title', `${outcome}: ${subject}`),
    createElement('style', new Markup(STYLE)),
  );
  const header = createElement(
    'header',
    createElement(
      'div.brand',
      createElement('span', createElement('b', 'Vibrato'), ` ${commandName}`),
      createElement('button', { id: 'theme' }, 'Light / dark'),
    ),
    createElement(
      `div.verdict.${level}`,
      createElement('h1', outcome),
      createElement('div', createElement('p', text), createElement('p.subject', subject)),
    ),
  );
  const body = createElement(
    'body',
    header,
    createElement('main', sections),
    createElement('script', new Markup(PAGE_SCRIPT)),
  );
  return `<!doctype html>\n${createElement('html', { lang: 'en' }, head, body).text}\n`;
}
