title: FABESA beside FABEO
tables:
  - name: costs
    title: FABESA and FABEO in Python, for an AND of attributes
    fixed: {curve: bls12-381, impl: python-api}
    sweep:
      - {label: FABESA, scheme: "fabesa.py:Fabesa", attributes: &sizes [10, 50]}
      - {label: FABEO, scheme: fabeo, attributes: *sizes}
    hidden: [scheme]
    columns:
      - {metric: time.keygen, unit: ms, best: min, title: KeyGen}
      - {metric: time.encrypt, unit: ms, best: min, title: Encrypt}
      - {metric: time.decrypt, unit: ms, best: min, title: Decrypt}
      - {metric: elements.secret_key.g1, title: G1 in a key}
    pivot: label
