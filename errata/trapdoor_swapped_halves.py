"""Algorithm 2 of the trapdoor paper swaps rho and upsilon.

With no perturbation, a preimage of the gadget's first element, 1, is (rho[0], upsilon[0], 1).
"""

from evidence import confirm, vectors

from abebench.schemes.trapdoor.models.preimages import Trapdoor

keys = vectors("gpv", n=64)[0]
model, one = Trapdoor(keys), [1] + [0] * 63
rho, upsilon = keys["rho"][0], keys["upsilon"][0]

confirm("As printed, A x is not 1.", model.ring.dot(model.A[:3], [upsilon, rho, one]) != one)
confirm(
    "With the two swapped back, it is.", model.ring.dot(model.A[:3], [rho, upsilon, one]) == one
)
