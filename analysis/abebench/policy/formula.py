"""A policy as a tree."""

import functools
import itertools
import operator
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from abebench.policy.attributes import intervals
from abebench.policy.tokens import SYMBOLS, Tokens
from abebench.util.errors import InputError

MAX_NESTING, MAX_LEAVES = 100, 4096
_JOINS = {"or": operator.or_, "xor": operator.xor, "and": operator.and_}
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "=": "=", "==": "==", "!=": "!="}


@dataclass(frozen=True)
class Formula:
    kind: str  # A keyword, "of" or "attribute".
    operands: tuple["Formula", ...] = ()
    attribute: int = 0
    k: int = 0

    def truth(self, columns: Sequence[int]) -> int:
        """Evaluates the formula bit by bit, so that one call can take a whole truth table."""
        if self.kind == "attribute":
            return columns[self.attribute]
        values = [operand.truth(columns) for operand in self.operands]
        if self.kind == "of":
            at_least = [-1] + [0] * self.k
            for value in values:
                at_least[1:] = [b | a & value for a, b in itertools.pairwise(at_least)]
            return at_least[-1]
        return ~values[0] if self.kind == "not" else functools.reduce(_JOINS[self.kind], values)

    def kinds(self) -> Iterator[str]:
        """Yields the kind of every node."""
        yield self.kind
        for operand in self.operands:
            yield from operand.kinds()


@dataclass(frozen=True)
class Policy:
    names: tuple[str, ...]
    formula: Formula

    def accepts(self, held: Collection[str]) -> bool:
        return bool(self.formula.truth([int(name in held) for name in self.names]) & 1)

    def is_contradiction(self) -> bool:
        """Looks only where there are 20 names or fewer."""
        if len(self.names) > 20:
            return False
        columns: list[int] = []
        for rows in (1 << i for i in range(len(self.names))):
            columns = [c | c << rows for c in columns] + [((1 << rows) - 1) << rows]
        return self.formula.truth(columns) % (1 << (1 << len(self.names))) == 0


def _gate(kind: str, operands: Sequence[Formula], k: int = 0) -> Formula:
    return Formula(kind, tuple(operands), k=k) if operands[1:] else operands[0]


def _at_negation(tokens: Tokens) -> bool:
    """Tells whether a negation starts here. `Not` is a name wherever one fits."""
    if tokens.keyword() != "not" or not tokens.at_name():
        return tokens.keyword() == "not"
    following = tokens.ahead()
    if keyword := following.keyword():
        return keyword == "not"
    return following.at_name() or following.at_number() or following.current == "("


def _expected(tokens: Tokens, what: str) -> InputError:
    """Makes the error for a missing token, with our spelling for that of another tool."""
    advice, rest = "", tokens
    if tokens.current.lower() == "in":
        advice = "; a range is written x >= 2 and x <= 5"
    while not advice and rest.at_name():
        if re.match("[0-9]+of", rest.current):
            advice = "; a threshold is written 2 of (a, b, c)"
        else:
            rest = rest.ahead()
    return tokens.error(f"expected {what}{advice}")


class _Parser:
    def __init__(self, text: str) -> None:
        self.tokens = Tokens(text)
        self.names: dict[str, int] = {}
        self.leaves = 0

    def expect(self, token: str) -> None:
        if not self.tokens.skip(token):
            raise _expected(self.tokens, f"'{token}'")

    def expression(self, level: int, nesting: int) -> Formula:
        kind = list(SYMBOLS)[level]
        if kind == "not":
            return self.operand(nesting)
        operands = [self.expression(level + 1, nesting)]
        while self.tokens.keyword() == kind:
            self.tokens.advance()
            operands.append(self.expression(level + 1, nesting))
        return _gate(kind, operands)

    def operand(self, nesting: int) -> Formula:
        tokens, start = self.tokens, self.tokens.start
        if nesting > MAX_NESTING:
            raise tokens.error(f"the nesting is deeper than {MAX_NESTING}")
        if _at_negation(tokens):
            tokens.advance()
            return Formula("not", (self.operand(nesting + 1),))
        if tokens.skip("("):
            formula = self.expression(0, nesting + 1)
            self.expect(")")
            return formula
        if tokens.next().lower() == "of" and tokens.at_number():
            return self.threshold(nesting)
        return self.comparison() if tokens.next() in _MIRRORED else self.leaf(tokens.name(), start)

    def threshold(self, nesting: int) -> Formula:
        start, (k, _) = self.tokens.start, self.tokens.number()
        self.tokens.advance()
        self.expect("(")
        operands = [self.expression(0, nesting + 1)]
        while self.tokens.skip(","):
            operands.append(self.expression(0, nesting + 1))
        self.expect(")")
        if not 1 <= k <= len(operands):
            raise self.tokens.error(f"the threshold must be from 1 to {len(operands)}", start)
        return _gate({1: "or", len(operands): "and"}.get(k, "of"), operands, k)

    def comparison(self) -> Formula:
        tokens, start = self.tokens, self.tokens.start
        other = tokens.ahead().ahead()
        if tokens.at_number() or (tokens.at_date() and not other.at_number()):
            (value, bits), sign = tokens.number(), _MIRRORED[tokens.current]
            tokens.advance()
            if tokens.at_number():
                raise tokens.error("expected an attribute")
            name = tokens.name()
        else:
            name, sign = tokens.name(), tokens.current
            tokens.advance()
            value, bits = tokens.number()
        top = 2**bits - 1
        spans = {
            "<": [(0, value - 1)],
            "<=": [(0, value)],
            ">": [(value + 1, top)],
            ">=": [(value, top)],
            "!=": [(0, value - 1), (value + 1, top)],
        }.get(sign, [(value, value)])
        parts = [part for low, high in spans for part in intervals(name, bits, low, high)]
        if not parts:
            raise tokens.error("no number satisfies this comparison", start)
        return _gate("or", [self.leaf(part, start) for part in parts])

    def leaf(self, name: str, start: int) -> Formula:
        self.leaves += 1
        if self.leaves > MAX_LEAVES:
            raise self.tokens.error(f"there are more than {MAX_LEAVES} attributes", start)
        return Formula("attribute", attribute=self.names.setdefault(name, len(self.names)))


@functools.lru_cache(maxsize=64)
def parse(text: str) -> Policy:
    """Parses a policy. Raises InputError, with the column of the fault."""
    parser = _Parser(text)
    formula = parser.expression(0, 0)
    if parser.tokens.current:
        raise _expected(parser.tokens, "'and', 'or', 'xor' or the end")
    return Policy(tuple(parser.names), formula)
