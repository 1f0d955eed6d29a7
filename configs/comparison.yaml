schema: 1
title: Choosing a scheme
citation: >-
  No paper sets these schemes side by side. Here they run in interleaved rounds on one machine and one
  thread, at the cheapest parameters that reach 128 bits against classical attacks. All resist chosen
  plaintexts only, so in practice each would carry a key for an authenticated cipher.

tables:
  - name: abe
    title: Attribute-based encryption at 128 bits
    traits:
      - scheme: Waters
        choose it for: The smallest secret keys and the fewest pairings, with the attributes fixed at setup.
        the policy is in: &ciphertext the ciphertext
        policies: &monotone and, or, thresholds and comparisons of numbers; no negation
        attributes: fixed at setup
        security notion: selective CPA, from a q-type assumption on pairings
        against a quantum computer: &broken broken by Shor's algorithm
        128 bits: &nominal nominally, on BLS12-381; the paper's BN254 has about 100
      - scheme: BSW
        choose it for: Attributes that are not known at setup, and encrypting files with the cpabe commands.
        the policy is in: *ciphertext
        policies: *monotone
        attributes: any strings
        security notion: adaptive CPA, but only in the generic group and random oracle models
        against a quantum computer: *broken
        128 bits: nominally, on BLS12-381
      - scheme: Lattice CP-ABE
        choose it for: Quantum resistance with the policy in the ciphertext, if a conjunction is enough.
        the policy is in: *ciphertext
        policies: one AND of attributes and their negations
        attributes: &universe fixed at setup, and every key and ciphertext pays for all of them
        security notion: selective CPA, from ring LWE
        against a quantum computer: &resists no efficient attack is known; the next table has the estimate
        128 bits: &estimated yes, by our estimator
      - scheme: Lattice KP-ABE
        choose it for: Quantum resistance with any policy, and keys that grow only with its depth.
        the policy is in: the key
        policies: any circuit; the parameters grow with its depth
        attributes: fixed at setup, and every ciphertext pays for all of them
        security notion: selective CPA; the paper's proof does not cover our repair of its noise
        against a quantum computer: *resists
        128 bits: *estimated
    fixed: {security: 128}
    sweep:
      - {label: Waters, scheme: waters, attributes: &few [2, 8]}
      - {label: Waters, scheme: waters, attributes: &many [32, 128], preset: quick}
      - {label: BSW, scheme: bsw, attributes: *few}
      - {label: BSW, scheme: bsw, attributes: *many, preset: quick}
      - &cpabe {label: lattice CP-ABE, scheme: lattice-cpabe, attributes: *few}
      - {<<: *cpabe, attributes: *many, preset: quick}
      - &kpabe {label: lattice KP-ABE, scheme: kpabe, scope: whole, circuit: and, attributes: *few}
      - {<<: *kpabe, attributes: *many, preset: quick}
      - &deep {label: "lattice KP-ABE, deep policy", scheme: kpabe, scope: whole, attributes: *few,
               preset: quick}
      - {<<: *deep, attributes: *many, preset: full}
    hidden: [scheme, scope, circuit]
    x: attributes
    columns:
      - {metric: time.keygen, title: key generation, unit: ms}
      - {metric: time.encrypt, title: encryption, unit: ms}
      - {metric: time.decrypt, title: decryption, unit: ms}
      - {metric: size.public_key, title: public key, unit: KB}
      - {metric: size.secret_key, title: secret key, unit: KB}
      - {metric: size.ciphertext, title: ciphertext, unit: KB}
    note: >-
      The policy is an AND of all the attributes; the deep one is a balanced tree of NAND gates. The
      KP-ABE's key generation and decryption include evaluating the circuit, which its paper times apart.
      A lattice ciphertext carries n bits, and a pairing one carries one key.

  - name: lattice-parameters
    title: The lattice parameters behind it
    fixed: {security: 128}
    sweep:
      - {<<: *cpabe, attributes: &all [2, 8, 32, 128]}
      - {<<: *kpabe, attributes: *all}
      - {<<: *deep, attributes: *all}
    hidden: [scheme, scope, circuit]
    figure: false
    columns:
      - params.n
      - params.k
      - formula.base
      - {metric: formula.beta, title: block size}
      - {metric: formula.bkz_quantum_bits, title: quantum}
      - {metric: formula.core_svp_bits, title: core-SVP}
    note: Rings come in powers of two, so some rows are far above 128 bits. Core-SVP counts one sieve alone.

  - name: pre
    title: Proxy re-encryption, at 128 bits where it can be reached
    traits:
      - scheme: BV
        choose it for: Any number of hops, at a security level that can be estimated.
        to delegate: the delegatee sends the delegator a secret
        hops: as many as q allows; 100 are tested
        security notion: &cpa CPA, from ring LWE; re-encryption adds no fresh noise
        against a quantum computer: no efficient attack is known
        128 bits: *estimated
      - scheme: NTRU
        choose it for: Reproducing the paper. Its modulus is overstretched at every size that decrypts.
        to delegate: the delegatee's public key is enough
        hops: two, by the paper's bound
        security notion: CPA, from NTRU and ring LWE
        against a quantum computer: not estimated
        128 bits: NOT REACHED; it runs at the paper's root Hermite factor of 1.006
      - scheme: OpenFHE's BV
        choose it for: Delegating from a public key, in a maintained library.
        to delegate: the delegatee's public key is enough
        hops: as many as q allows
        security notion: CPA in the mode that is timed; it has stronger and slower ones
        against a quantum computer: no efficient attack is known
        128 bits: yes, by our estimator, with its ternary secrets
    fixed: {p: 2, hops: 1}
    sweep:
      - {label: BV, scheme: bv-pre, security: 128, r: &windows [1, 4, 8]}
      - {label: "NTRU, not at 128 bits", scheme: ntru-pre, r: *windows}
      - {label: OpenFHE, scheme: bv-pre, impl: openfhe, security: 128, r: *windows, preset: quick}
    hidden: [scheme, impl, security]
    x: r
    columns:
      - params.n
      - params.k
      - {metric: time.encrypt, title: encryption}
      - {metric: time.reencrypt, title: re-encryption}
      - {metric: time.decrypt, title: decryption}
      - {metric: size.public_key, title: public key, unit: KB}
      - {metric: size.rekey, title: re-encryption key, unit: KB}
      - {metric: size.ciphertext, title: ciphertext, unit: KB}
    note: >-
      The window r is the bits of a digit. OpenFHE's noisier delegation can cost it a larger ring, so this
      gap is wider than that of the two at equal parameters, in the tables of pre. Its sizes are those of
      its own serialisation.
