// A tree of variations. A line is the moves from the root to a node, and a node's first child is the
// main way on from it.

/** @type {() => Variation} */
export const newTree = () => ({ move: "", next: [] });

/**
 * The node at the end of `line`, which is added if it is new.
 * @type {(tree: Variation, line: string[]) => Variation}
 */
export function reach(tree, line) {
  let node = tree;
  for (const move of line) {
    let child = node.next.find((each) => each.move === move);
    if (!child) {
      child = { move, next: [] };
      node.next.push(child);
    }
    node = child;
  }
  return node;
}

/**
 * `line`, and the main way on from it to the end.
 * @type {(tree: Variation, line: string[]) => string[]}
 */
export function continued(tree, line) {
  const whole = [...line];
  for (let node = reach(tree, line).next[0]; node; node = node.next[0]) whole.push(node.move);
  return whole;
}

/** @type {(tree: Variation, line: string[]) => boolean} */
export const isMainLine = (tree, line) =>
  line.length === 0 || (tree.next[0]?.move === line[0] && isMainLine(tree.next[0], line.slice(1)));

/** @type {(tree: Variation, line: string[]) => void} */
export function promote(tree, line) {
  let node = tree;
  for (const move of line) {
    const child = reach(node, [move]);
    node.next = [child, ...node.next.filter((each) => each !== child)];
    node = child;
  }
}

/**
 * Removes the last move of `line`, and all that follows it.
 * @type {(tree: Variation, line: string[]) => void}
 */
export function prune(tree, line) {
  const parent = reach(tree, line.slice(0, -1));
  parent.next = parent.next.filter((each) => each.move !== line.at(-1));
}
