"""Policies of a given shape on the attributes a1, a2 and so on, each of which they use once."""

import random

SHAPES = ("and", "or", "threshold", "random")


def _random_tree(names: list[str], dice: random.Random) -> str:
    """Draws a tree, by random() alone, which Python keeps the same from version to version."""
    if len(names) == 1:
        return names[0]
    cut, gate = 1 + int(dice.random() * (len(names) - 1)), "and" if dice.random() < 0.5 else "or"
    return f"({_random_tree(names[:cut], dice)} {gate} {_random_tree(names[cut:], dice)})"


def shaped(shape: str, attributes: int) -> str:
    """Writes a policy. A threshold asks for a majority, and a random tree is always the same."""
    names = [f"a{i + 1}" for i in range(attributes)]
    if shape == "threshold":
        return f"{attributes // 2 + 1} of ({', '.join(names)})"
    if shape == "random":
        return _random_tree(names, random.Random(attributes))
    return f" {shape} ".join(names)
