"""The re-encryption paper decrypts modulo p without first centring the phase modulo q."""

from evidence import confirm, vectors

from abebench.schemes.models.ring import Ring

keys, trial = vectors("bv-pre", n=512)
ring = Ring(512, keys["params"]["q"])
c0, c1 = trial["c"][0]
phase = ring.combine(c0, -1, ring.multiply(keys["s"][0], c1))

wrong = sum(x % 2 != bit for x, bit in zip(phase, trial["m"], strict=True))
confirm(f"As printed, {wrong} of 512 bits are wrong.", wrong > 200)
confirm("Centred, all are right.", [x % 2 for x in ring.centre(phase)] == trial["m"])
