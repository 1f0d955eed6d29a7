"""What the toolkit's two descriptors share."""

from abebench.schemes.bibtex import entry

PAPER = entry(
    "inproceedings",
    "fan2019gpu",
    title="GPU Acceleration of Ciphertext-Policy Attribute-Based Encryption",
    author="Fan and Zhang and Shan and Yu and Jiang",
    booktitle="SNPD",
    year=2019,
)
DEFAULT_BYTES = 10 * 2**20
