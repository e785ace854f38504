"use strict";
// Sends a typed-in row down the lesson's final tree.

/** What `RowForm.show` takes, and the nodes that the row passes. */
function follow(tree, fields, typed) {
  const read = new Map();
  for (const field of fields) {
    const { value, error } = readField(field, typed[field.column]);
    if (error) return { error, column: field.column, path: [] };
    read.set(field.column, { field, value });
  }
  const [path, steps] = [[tree.root], []];
  let node = tree.node(tree.root);
  while (node.children) {
    const { field, value } = read.get(node.route.column);
    const own = ownBranch(node, value);
    const branch = own ?? node.route.heaviest;
    const category = field.values?.[value];
    const blanks = { name: field.name, value: category, branch: node.edges[branch] };
    if (own === undefined) steps.push(say(category ? "explanation.not_seen_here" : "explanation.missing", blanks));
    else steps.push(node.tests[branch]);
    path.push(node.children[branch]);
    node = tree.node(path.at(-1));
  }
  return { conclusion: node.conclusion, steps, path };
}

/** Undefined if the value has no branch of its own. */
function ownBranch({ route, children }, value) {
  if (value === null) return undefined;
  if (!route.branches) return Number(value > route.threshold);
  return route.branches[value] ?? (route.empty ? children.length - 1 : undefined);
}
