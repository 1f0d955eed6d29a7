"""Algorithm 6 of the KP-ABE paper takes the NAF of a value below q, which can overflow."""

from evidence import confirm


def naf(y: int) -> list[int]:
    digits = []
    while y:
        digits.append(2 - y % 4 if y % 2 else 0)
        y = (y - digits[-1]) // 2
    return digits


k, q = 12, 4093
too_long = [y for y in range(q) if len(naf(y)) > k]
confirm(
    f"The {len(too_long)} values above 2^(k+1)/3 need a digit that the gadget lacks.",
    too_long == list(range(2 ** (k + 1) // 3 + 1, q)),
)
confirm("Centred, none does.", all(len(naf(min(y, q - y))) <= k for y in range(q)))
