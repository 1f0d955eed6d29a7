"""The fastest encryption in Table 6 of the NEON paper is less than its parts in Table 5."""

from evidence import confirm, published

# What the paper counts in an encryption under 6 attributes.
COUNTS = {"gt_exp_comb": 1, "g1_mul_comb": 6, "g2_mul_comb": 7, "g1_mul": 6}

*others, fastest = (
    sum(count * int(parts[f"cycles.{op}"]) for op, count in COUNTS.items())
    / int(whole["cycles.encrypt"])
    for parts, whole in zip(published("waters/table5"), published("waters/table6"), strict=True)
)
adds_up = [abs(ratio - 1) <= 0.05 for ratio in others]
confirm("In three rows, the parts add up to within 5%.", adds_up == [True] * 3)
confirm(f"In the fourth, they take {fastest:.2f} times the whole.", fastest > 1.5)
