const getHeight = (node) => node?.height ?? 0;

function updateHeight(node) {
  node.height = 1 + Math.max(getHeight(node.left), getHeight(node.right));
  return node;
}

function rotateRight(node) {
  const pivot = node.left;
  node.left = pivot.right;
  pivot.right = updateHeight(node);
  return updateHeight(pivot);
}

function rotateLeft(node) {
  const pivot = node.right;
  node.right = pivot.left;
  pivot.left = updateHeight(node);
  return updateHeight(pivot);
}

export function insert(tree, key) {
  const path = [];
  for (let node = tree; node; node = key < node.key ? node.left : node.right) {
    if (node.key === key) return tree;
    path.push(node);
  }
  let child = { left: null, key, height: 1, right: null };
  for (const node of path.reverse()) {
    node[key < node.key ? 'left' : 'right'] = child;
    const balance = getHeight(node.left) - getHeight(node.right);
    if (balance > 1 && key > child.key) node.left = rotateLeft(child);
    if (balance < -1 && key < child.key) node.right = rotateRight(child);
    child = balance > 1 ? rotateRight(node) : balance < -1 ? rotateLeft(node) : updateHeight(node);
  }
  return child;
}
