# For a machine with no root and no Apptainer. From the checkout:
#
#     conda env create --file containers/environment.yml && conda activate abebench && abebench run
name: abebench
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - gxx=12
  - cmake=3.31
  - make
  - openssl=3
  - libhwy=1.4
  - nlohmann_json=3.11
  # For the peers.
  - rust=1.95
  - gcc=12
  - libclang=18
  - gmp
  - pip:
      - --constraint ../constraints.txt
      - ..
