import { escapeControlCharacters } from './escape-control-characters.js';

/** Serialized HTML or XML that needs no further escaping. `createElement` escapes every string that it is passed. */
export class Markup {
  constructor(readonly text: string) {}
}

export type Child = Markup | string | false | null | undefined | readonly Child[];
export type Attributes = Readonly<Record<string, string | number | boolean | undefined>>;

const VOID_ELEMENTS = new Set(['input', 'link', 'meta']);

function toCharacterReference(character: string): string {
  return `&#${character.charCodeAt(0)};`;
}

function escapeText(text: string): string {
  return escapeControlCharacters(text).replace(/[&<>"]/g, toCharacterReference);
}

/** Also escapes tabs and line feeds, which an XML parser would normalize to spaces in an attribute. */
function escapeAttribute(value: string): string {
  return escapeText(value).replace(/[\t\n]/g, toCharacterReference);
}

function serializeChild(child: Child): string {
  if (!child) return '';
  if (typeof child === 'string') return escapeText(child);
  return child instanceof Markup ? child.text : child.map(serializeChild).join('');
}

function isAttributes(value: Attributes | Child): value is Attributes {
  return typeof value === 'object' && value !== null && !(value instanceof Markup) && !Array.isArray(value);
}

/** Creates an element from a `selector` such as `div.card.error`, optional attributes and its children. */
export function createElement(selector: string, first?: Attributes | Child, ...rest: Child[]): Markup {
  const [tag, ...classes] = selector.split('.') as [string, ...string[]];
  const [attributes, children] = isAttributes(first) ? [first, rest] : [{}, [first, rest]];
  const serializedAttributes = Object.entries<Attributes[string]>({
    class: classes.join(' ') || undefined,
    ...attributes,
  })
    .filter(([, value]) => value !== undefined && value !== false)
    .map(([name, value]) => (value === true ? ` ${name}` : ` ${name}="${escapeAttribute(String(value))}"`));
  const startTag = `<${tag}${serializedAttributes.join('')}>`;
  return new Markup(VOID_ELEMENTS.has(tag) ? startTag : `${startTag}${serializeChild(children)}</${tag}>`);
}
