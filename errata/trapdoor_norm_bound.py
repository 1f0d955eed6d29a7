"""The trapdoor paper bounds a signature by its typical length, which refuses every other one."""

import itertools
import math

from evidence import confirm, vectors

from abebench.schemes.trapdoor.models.preimages import Trapdoor

keys, *trials = vectors("gpv", trials=100, n=64)
model = Trapdoor(keys)
printed_bound = math.sqrt(64 * model.m) * model.sigma_s
norms = [math.hypot(*itertools.chain(*map(model.ring.centre, trial["x"]))) for trial in trials]

refused = sum(norm > printed_bound for norm in norms)
confirm(f"The printed bound refuses {refused} of 100 honest signatures.", 30 < refused < 70)
