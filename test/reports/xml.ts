import { SaxesParser } from 'saxes';

export interface Element {
  name: string;
  attributes: Record<string, string>;
  text: string;
  children: Element[];
}

/** Returns every element of `xml` in document order. Throws if `xml` is not well-formed. */
export function parseXml(xml: string) {
  const parser = new SaxesParser();
  const [elements, openElements]: [Element[], Element[]] = [[], []];
  parser.on('opentag', ({ name, attributes }) => {
    const element = { name, attributes: { ...attributes } as Element['attributes'], text: '', children: [] };
    openElements.at(-1)?.children.push(element);
    openElements.push(element);
    elements.push(element);
  });
  parser.on('text', (text) => {
    if (openElements.length > 0) openElements.at(-1)!.text += text;
  });
  parser.on('closetag', () => void openElements.pop());
  parser.write(xml).close();
  return elements;
}
