"""Step 5 of Algorithm 5 in the NEON paper spoils a square in Fp2, where i^2 = -1."""

from evidence import confirm

a0, a1 = 3, 2
square = complex(a0, a1) ** 2
c0, c1 = (a0 - a1) * (a0 + a1), 2 * a0 * a1

confirm("Before step 5, the result is the square.", complex(c0, c1) == square)
confirm("After it, the result is not.", complex(c0 - c1, c1) != square)
