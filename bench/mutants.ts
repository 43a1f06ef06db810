const RELATIONS = ['<', '<=', '>', '>=', '===', '!=='];
const TOKEN = /(?<= )(?:[<>]=?|[!=]==|&&|\|\|)(?= )|!(?=[\w(])|(?<![\w.])\d+(?![\w.])/g;

function getReplacements(token: string): string[] {
  if (RELATIONS.includes(token)) return RELATIONS.filter((other) => other !== token);
  if (/\d/.test(token)) return [`(${Number(token) + 1})`, `(${Number(token) - 1})`];
  return [{ '&&': '||', '||': '&&', '!': '' }[token]!];
}

/** Returns every relational-operator, logical-operator and constant mutant of the JavaScript `source`. */
export function generateMutants(source: string): { id: string; source: string }[] {
  return [...source.matchAll(TOKEN)].flatMap(({ 0: token, index }) =>
    getReplacements(token).map((other) => ({
      id: `line ${source.slice(0, index).split('\n').length}: ${source.slice(index - 12, index).trim()} [${token} to ${other || 'nothing'}]`,
      source: source.slice(0, index) + other + source.slice(index + token.length),
    })),
  );
}
