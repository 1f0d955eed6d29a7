"""FAME's two forms, from their formulas. A block is the six hashes X[t][part] of one input."""

import abc
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from abebench.schemes.pairing.models.cross_checking import CrossCheckingModel
from abebench.schemes.pairing.models.curves import Fp12, Point
from abebench.schemes.pairing.models.encryption import Fields

Block = list[list[Point]]
_ATTRIBUTE, _COLUMN = 1, 2


class _Fame(CrossCheckingModel):
    def __init__(self, keys: Fields) -> None:
        super().__init__(keys)
        self.a, self.b = ([int(x) for x in keys[name]] for name in "ab")
        self.d = [self.read(point) for point in keys["D"]]
        self.masks = [self.curve.read_gt(g) for g in keys["T"]]
        r_1, r_2 = self.draw(), self.draw()
        self.beta = [self.b[0] * r_1, self.b[1] * r_2, r_1 + r_2]

    def public_fields(self) -> bytes:
        uses: int = self.keys["uses"]
        return uses.to_bytes(4, "little") + self.encoded(*self.keys["A"], *self.keys["T"])

    def authority_is_right(self) -> bool:
        curve = self.curve
        return all(
            curve.multiply(a, self.q) == self.read(point)
            and curve.pair((curve.combine([(a, d), (1, self.d[2])]), self.q)) == mask
            for a, d, point, mask in zip(self.a, self.d, self.keys["A"], self.masks, strict=False)
        )

    def block(self, kind: int, index: int, name: str = "") -> Block:
        rest = (index + 1).to_bytes(4) + name.encode()
        return [[self.hash(bytes([kind, part, t]) + rest) for part in (1, 2, 3)] for t in (1, 2)]

    def row_block(self, i: int, first_column: int) -> Block:
        name, use = self.rows[i]
        entries = list(enumerate(self.matrix.rows[i]))[first_column:]
        terms = [(1, self.block(_ATTRIBUTE, use, name))]
        terms += [(entry, self.block(_COLUMN, j)) for j, entry in entries if entry]
        return [
            [self.curve.combine((k, block[t][part]) for k, block in terms) for part in range(3)]
            for t in range(2)
        ]

    def for_set(self, triple: Callable[[Block], list[Any]]) -> Fields:
        copies = range(self.keys["uses"])
        return {x: [triple(self.block(_ATTRIBUTE, c, x)) for c in copies] for x in self.matrix.held}

    def key_triple(self, block: Block, times_d: int = 0) -> list[Any]:
        blinding = (self.draw(), self.p)
        terms = [
            (
                pow(a, -1, self.curve.r),
                self.curve.combine([*zip(self.beta, hashes, strict=True), blinding]),
            )
            for a, hashes in zip(self.a, block, strict=True)
        ]
        terms.append((-blinding[0], self.p))
        return [self.stored(term, (times_d, d)) for term, d in zip(terms, self.d, strict=True)]

    def ciphertext_triple(self, block: Block) -> list[Any]:
        return [self.stored(*zip(self.s, pair, strict=True)) for pair in zip(*block, strict=True)]

    def key_with(self, **fields: Any) -> Fields:
        return {"R": [self.stored((beta, self.q)) for beta in self.beta], **fields}

    @abc.abstractmethod
    def ciphertext_triples(self) -> Fields: ...

    def encrypt(self) -> tuple[Fields, Fp12]:
        self.s = [self.draw(), self.draw()]
        factors = [self.s[0] * self.a[0], self.s[1] * self.a[1], sum(self.s)]
        mask = self.curve.product(*map(self.curve.power, self.masks, self.s))
        return {"E": [self.stored((k, self.q)) for k in factors], **self.ciphertext_triples()}, mask

    def copy(self, triples: Fields, i: int) -> Any:
        name, use = self.rows[i]
        return triples[name][use]

    def opened_triple(self, of_row: Callable[[int], Sequence[Any]], sign: int) -> list[Point]:
        def of_part(part: int) -> Point:
            return self.opened(lambda i: of_row(i)[part], sign)

        return [of_part(part) for part in range(3)]

    def paired(
        self, points: Sequence[Point], stored: Sequence[Any]
    ) -> Iterator[tuple[Point, Point]]:
        return zip(points, map(self.read, stored), strict=True)


class CiphertextPolicy(_Fame):
    name = "fame"

    def keygen(self) -> Fields:
        first = self.key_triple(self.block(_COLUMN, 0), 1)
        return self.key_with(K_0=first, K_x=self.for_set(self.key_triple))

    def ciphertext_triples(self) -> Fields:
        rows = [self.ciphertext_triple(self.row_block(i, 0)) for i in range(len(self.rows))]
        return {"C_i": rows}

    def pairs(self, key: Fields, c: Fields) -> Iterator[tuple[Point, Point]]:
        sums = self.opened_triple(lambda i: self.copy(key["K_x"], i), 1)
        yield from self.paired([*map(self.curve.add, sums, map(self.read, key["K_0"]))], c["E"])
        yield from self.paired(self.opened_triple(lambda i: c["C_i"][i], -1), key["R"])


class KeyPolicy(_Fame):
    name = "fame-kp"

    def keygen(self) -> Fields:
        rows = enumerate(self.matrix.rows)
        return self.key_with(K_i=[self.key_triple(self.row_block(i, 1), row[0]) for i, row in rows])

    def ciphertext_triples(self) -> Fields:
        return {"C_x": self.for_set(self.ciphertext_triple)}

    def pairs(self, key: Fields, c: Fields) -> Iterator[tuple[Point, Point]]:
        yield from self.paired(self.opened_triple(lambda i: key["K_i"][i], 1), c["E"])
        yield from self.paired(self.opened_triple(lambda i: self.copy(c["C_x"], i), -1), key["R"])
