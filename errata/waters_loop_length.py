"""The NEON paper miscounts the steps of its Miller loop in Section 7.1."""

from evidence import confirm

from abebench.schemes.pairing.models.curves import CURVES

bits = f"{-(6 * CURVES['bn254'].z + 2):b}"[1:]
doublings, additions = len(bits), bits.count("1") + 2  # Two additions follow the loop.
confirm(
    f"It has {doublings} doublings and {additions} additions.", (doublings, additions) == (64, 6)
)
