"""The GPU CP-ABE paper encrypts files in counter mode alone, so anyone can change them unseen."""

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from evidence import confirm, vectors

keys, trial = vectors("aes-ctr", bytes=8)
key, counter = bytes.fromhex(keys["key"]), bytes.fromhex(trial["counter"])
plain, sealed = (int(trial[name], 16) for name in ("plaintext", "ciphertext"))

forged = (sealed ^ 0xFF).to_bytes(8)
opened = Cipher(algorithms.AES(key), modes.CTR(counter)).decryptor().update(forged)
confirm(
    "Flipping bits of the file flips just those of the text.",
    int.from_bytes(opened) == plain ^ 0xFF,
)
