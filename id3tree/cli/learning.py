"""The options that say how a tree is grown and pruned."""

from argparse import ArgumentParser, Namespace

from ..estimator import C45Classifier, ID3Classifier, TreeClassifier


def add_learning(command: ArgumentParser) -> None:
    add = command.add_argument_group("growing and pruning").add_argument
    add(
        "--algorithm",
        choices=["id3", "c45"],
        default="id3",
        help="id3: the textbook's tree (default); c45: small, pruned",
    )
    add("--criterion", choices=["information_gain", "gain_ratio"])
    add("--max-depth", type=int, metavar="N")
    add("--min-samples-split", type=int, metavar="N", help="rows that a node needs to split")
    add("--min-gain", type=float, metavar="BITS")
    add("--class-weight", choices=["balanced"])
    add("--pruning", choices=["none", "pessimistic", "reduced_error", "cost_complexity"])
    add("--confidence", type=float, metavar="CF", help="for pessimistic pruning; lower prunes more")
    add("--ccp-alpha", type=float, metavar="A", help="for cost-complexity pruning: the price of a leaf")
    add(
        "--no-groups", action="store_true", help="with c45: one branch for each category, and Quinlan's rules unrefined"
    )


def classifier(options: Namespace) -> TreeClassifier:
    names = ("criterion", "max_depth", "min_samples_split", "min_gain", "class_weight", "confidence", "ccp_alpha")
    params = {name: value for name in names if (value := getattr(options, name)) is not None}
    params |= {"identifiers": options.identifiers, "categorical": options.categorical or None}
    if options.pruning or options.confidence is not None:
        params["pruning"] = None if options.pruning == "none" else options.pruning or "pessimistic"
    if options.algorithm == "id3":
        return ID3Classifier(**params)
    return C45Classifier(group_values=not options.no_groups, **params)
