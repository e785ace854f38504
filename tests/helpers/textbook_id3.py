"""ID3 as a student would write it from each book, with an entropy of their own."""

import math
import random
from collections import Counter


def entropy(labels):
    return -sum(n / len(labels) * math.log(n / len(labels), 2) for n in Counter(labels).values())


def divide(rows, labels, feature, value):
    kept = [at for at, row in enumerate(rows) if row[feature] == value]
    return [rows[at] for at in kept], [labels[at] for at in kept]


def gain(rows, labels, feature):
    groups = [divide(rows, labels, feature, value)[1] for value in sorted({row[feature] for row in rows})]
    return entropy(labels) - sum(len(group) / len(labels) * entropy(group) for group in groups)


def commonest(labels):
    return Counter(labels).most_common(1)[0][0]


def quinlan(rows, labels, attributes, values):
    if not rows:
        return None
    if len(set(labels)) == 1 or not attributes:
        return commonest(labels)
    best = max(attributes, key=lambda name: round(gain(rows, labels, name), 3))
    rest = [name for name in attributes if name != best]
    return best, {value: quinlan(*divide(rows, labels, best, value), rest, values) for value in values[best]}


def mitchell(examples, labels, attributes, values=None):
    values = values or {name: sorted({row[name] for row in examples}) for name in attributes}
    if len(set(labels)) == 1:
        return labels[0]
    if not attributes:
        return commonest(labels)
    best = max(attributes, key=lambda name: gain(examples, labels, name))
    branches = {}
    for value in values[best]:
        part, its_labels = divide(examples, labels, best, value)
        if part:
            branches[value] = mitchell(part, its_labels, [name for name in attributes if name != best], values)
        else:
            branches[value] = commonest(labels)
    return best, branches


def zhou(rows, labels, features, values):
    if len(set(labels)) == 1:
        return labels[0]
    if not features or all(row[name] == rows[0][name] for row in rows for name in features):
        return commonest(labels)
    _, best = max((gain(rows, labels, name), name) for name in features)
    branches = {}
    for value in values[best]:
        part, its_labels = divide(rows, labels, best, value)
        branches[value] = zhou(part, its_labels, set(features) - {best}, values) if part else commonest(labels)
    return best, branches


def li_hang(rows, labels, features, epsilon=0.1):
    if len(set(labels)) == 1 or not features:
        return commonest(labels)
    best = max(features, key=lambda name: gain(rows, labels, name))
    if gain(rows, labels, best) < epsilon:
        return commonest(labels)
    rest = [name for name in features if name != best]
    present = {row[best] for row in rows}
    return best, {value: li_hang(*divide(rows, labels, best, value), rest, epsilon) for value in present}


_COIN = random.Random(0)


def plurality_value(labels):
    return max(sorted(set(labels)), key=lambda label: (labels.count(label), _COIN.random()))


def russell_and_norvig(examples, labels, attributes, values, parent_labels=()):
    if not examples:
        return plurality_value(parent_labels)
    if len(set(labels)) == 1:
        return labels[0]
    if not attributes:
        return plurality_value(labels)
    best = max(attributes, key=lambda name: (gain(examples, labels, name), _COIN.random()))
    rest = [name for name in attributes if name != best]
    branches = {}
    for value in values[best]:
        branches[value] = russell_and_norvig(*divide(examples, labels, best, value), rest, values, labels)
    return best, branches


def with_no_list_of_features(rows, labels):
    differing = [name for name in rows[0] if len({row[name] for row in rows}) > 1]
    if len(set(labels)) == 1 or not differing:
        return commonest(labels)
    best = max(differing, key=lambda name: gain(rows, labels, name))
    present = {row[best] for row in rows}
    return best, {value: with_no_list_of_features(*divide(rows, labels, best, value)) for value in present}


VERSIONS = [quinlan, mitchell, zhou, li_hang, russell_and_norvig, with_no_list_of_features]
