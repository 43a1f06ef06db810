export function findRange(root, low, high) {
  const found = [];
  const visitNode = ({ keys, children }, depth) => {
    let index = 0;
    while (index < keys.length && keys[index] < low) index++;
    for (; index <= keys.length; index++) {
      if (children.length > 0 && keys[index] !== low) visitNode(children[index], depth + 1);
      if (index === keys.length || keys[index] > high) return;
      found.push(keys[index]);
    }
  };
  visitNode(root, 1);
  return found;
}
