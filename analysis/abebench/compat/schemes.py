"""The names that the descriptors had in the first release."""

from abebench.schemes import SCHEMES

NTT = SCHEMES["ntt"]
BV_PRE = SCHEMES["bv-pre"]
NTRU_PRE = SCHEMES["ntru-pre"]
GPV = SCHEMES["gpv"]
IBE = SCHEMES["ibe"]
LATTICE_CPABE = SCHEMES["lattice-cpabe"]
KPABE = SCHEMES["kpabe"]
PAIRING = SCHEMES["pairing"]
WATERS = SCHEMES["waters"]
BSW = SCHEMES["bsw"]
AES_CTR = SCHEMES["aes-ctr"]
CPABE_FILE = SCHEMES["cpabe-file"]
