"""The tree as IF-THEN rules: as objects that other code can use, and as text."""

from dataclasses import dataclass

from .._support.language import say
from .._support.numbers import counted, number_text
from .._support.text import printable
from ..tree import Node, Tree
from .conditions import Condition, condition
from .phrases import mean_text, notes, prediction_text, rare_class, rates, value_list, weight_notes

# A longer list of values, or run of conditions, is numbered and written once below the rules that share it.
_MOST_VALUES = 50
_MOST_CONDITIONS = 40


@dataclass(frozen=True, eq=False, repr=False)
class Rule:
    """If a row meets all the conditions, it gets the prediction of the leaf."""

    tree: Tree
    leaf: Node
    conditions: tuple[Condition, ...]

    def with_conditions(self, conditions: tuple[Condition, ...]) -> "Rule":
        return Rule(self.tree, self.leaf, conditions)

    def worded(self, premise: str) -> str:
        target = printable(self.tree.target_name)
        label = prediction_text(self.tree, self.leaf)
        return say("rule_list.rule", conditions=premise, target=target, label=label)

    def __repr__(self) -> str:
        return self.worded(*premises([self]))


def rules_of(tree: Tree) -> list[Rule]:
    """A rule for each leaf, from the top of the printed tree to the bottom. A row meets only that of its own leaf."""
    paths = conditions_down_to(tree)
    return [Rule(tree, node, paths[node.number]) for node, _, _ in tree.walk() if node.split is None]


def conditions_down_to(tree: Tree) -> list[tuple[Condition, ...]]:
    """For each node, the conditions that a row meets on its way there."""
    paths: list[tuple[Condition, ...]] = [()]
    for node, above in zip(tree.nodes, paths):  # breadth-first, so parents come first
        paths += [merged(above, condition(tree, node, branch, in_full=True)) for branch in range(len(node.branches))]
    return paths


def merged(conditions: tuple[Condition, ...], later: Condition) -> tuple[Condition, ...]:
    """With one more. Conditions on one feature become one, unless that would make a new long list of values."""
    for at, earlier in enumerate(conditions):
        if earlier.column == later.column and not (later.excludes and len(earlier.values) > _MOST_VALUES):
            return (*conditions[:at], earlier & later, *conditions[at + 1 :])
    return (*conditions, later)


def premises(rules: list[Rule]) -> list[str]:
    """The IF part of each."""
    texts = {key: test.text() for key, test in _distinct_conditions(rules).items()}
    return [_all_of([texts[id(test)] for test in rule.conditions]) for rule in rules]


def _distinct_conditions(rules: list[Rule]) -> dict[int, Condition]:
    """By their ids. Rules share the conditions near the root, which need be worded only once."""
    return {id(test): test for rule in rules for test in rule.conditions}


def to_rules(tree: Tree) -> str:
    rules = rules_of(tree)
    positive = rare_class(tree)
    footnotes = notes(tree) + weight_notes(tree)
    figures = [[_figures(rule.leaf, tree), *rates(tree, rule.leaf, positive)] for rule in rules]
    if tree.depth and tree.is_imported:
        footnotes.append(say("rule_list.imported"))
    elif tree.depth:
        footnotes.append(say("rule_list.most_weight" if tree.is_weighted else "rule_list.most_rows"))
    if any(abs(node.rows - round(node.rows)) > 1e-6 for node in tree.nodes):
        footnotes.append(say("rule_list.parts_of_rows"))
    return listed(rules, list(map(say("support.and").join, figures)), footnotes)


def listed(rules: list[Rule], figures: list[str], footnotes: list[str], *last_lines: str) -> str:
    """A line for each rule with its figures, then whatever was too long for those lines, then the notes."""
    lists: dict[str, int] = {}  # each long list of values, and its number
    paths: dict[str, int] = {}  # each long run of conditions, and its number
    lines = []
    texts = {}
    for key, test in _distinct_conditions(rules).items():
        name = None
        if len(values := test.value_texts()) > _MOST_VALUES:
            number = lists.setdefault(value_list(values), len(lists) + 1)
            name = say("rule_list.in_list", number=number, n=f"{len(values):,}")
        texts[key] = test.text(values_as=name)
    for rule, figure in zip(rules, figures):
        tests = [texts[id(test)] for test in rule.conditions]
        while len(tests) > _MOST_CONDITIONS:
            number = paths.setdefault(_all_of(tests[:_MOST_CONDITIONS]), len(paths) + 1)
            tests[:_MOST_CONDITIONS] = [say("rule_list.on_path", number=number)]
        lines.append(f"{rule.worded(_all_of(tests))}  [{figure}]")
    named_paths = [say("rule_list.path", number=number, conditions=tests) for tests, number in paths.items()]
    named_lists = [say("rule_list.list", number=number, values=values) for values, number in lists.items()]
    paragraphs = [[*lines, *last_lines], named_paths, named_lists, footnotes]
    return "\n\n".join("\n".join(paragraph) for paragraph in paragraphs if paragraph)


def _all_of(tests: list[str]) -> str:
    return say("rule_list.and").join(tests) or say("rule_list.always")


def _figures(leaf: Node, tree: Tree) -> str:
    """Coverage and accuracy count rows. A weighted tree's rules give both by weight as well."""
    if not leaf.weight:
        return say("rule_list.no_rows")
    coverage = say("rule_list.coverage", rows=counted(leaf.rows, "row"), share=f"{leaf.rows / tree.root.rows:.1%}")
    if tree.is_regression and not tree.knows_impurity:
        return coverage
    if tree.is_regression:
        spread = number_text(float(f"{tree.impurity(leaf) ** 0.5:.3g}"))
        return say("rule_list.spread", coverage=coverage, mean=mean_text(leaf.mean, tree), spread=spread)
    by_weight = f"{leaf.counts.item(leaf.label) / leaf.weight:.1%}"
    if not tree.describes_rows:
        return say("rule_list.only_probability", coverage=coverage, p=by_weight)
    if not leaf.summary.by_class.knows_class_rows:
        return say("rule_list.only_weighted", coverage=coverage, accuracy=by_weight)
    accuracy = f"{leaf.class_rows.item(leaf.label) / leaf.rows:.1%}"
    figures = say("rule_list.figures", coverage=coverage, accuracy=accuracy)
    if not tree.is_weighted:
        return figures
    return say("rule_list.weighted", figures=figures, share=f"{leaf.weight / tree.root.weight:.1%}", accuracy=by_weight)
