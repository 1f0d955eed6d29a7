# What `abebench gpu-check` measures. The smoke preset has only the first table's small points.
schema: 1
title: First contact with a GPU
settings: {rounds: 6, budget_s: 0.3, point_s: 6, slow_s: 10, memory_mb: 32768, model_coefficients: 2000000}

tables:
  - name: schemes
    title: Every scheme that has a GPU back end, at a size that the Python model can check
    fixed: {backend: cuda}
    sweep:
      - {scheme: kpabe, attributes: 4, n: 256, base: 1024, storage: memory}
      - {scheme: aes-ctr, bytes: 64KB}
      - {scheme: cpabe-file, bytes: 64KB}
    figure: false
    columns: [{metric: time.encrypt, unit: ms}]

  - name: ntt
    title: Transforms, as means over a batch and without transfers
    fixed: {scheme: ntt, backend: cuda}
    sweep:
      - {n: 256, k: 24}
      - {n: 2048, k: 24, preset: quick}
      - {n: 4096, k: 60, preset: quick}
    figure: false
    columns: [time.forward, time.inverse, time.multiply]

  - name: aes
    title: AES-128 in counter mode
    fixed: {scheme: aes-ctr, backend: cuda}
    sweep: {bytes: [10MB, 500MB], preset: quick}
    figure: false
    columns:
      - {metric: throughput.encrypt, title: "end to end, in pinned memory", unit: Gbps}
      - {metric: throughput.encrypt_pageable, title: "end to end, in ordinary memory", unit: Gbps}
      - {metric: throughput.encrypt_kernels, title: kernels alone, unit: Gbps}

  - name: kpabe
    title: The KP-ABE at the parameters of its paper's Table 7
    fixed: {scheme: kpabe, solver: paper, modulus: prime, backend: cuda, storage: memory, threads: 8}
    sweep:
      - {attributes: 16, n: 2048, k: 69, preset: quick}
      - {attributes: 128, n: 4096, k: 102, preset: quick}
      - {attributes: 1024, n: 4096, k: 132, preset: full}
    figure: false
    columns:
      - {metric: time.encrypt, title: Encrypt, unit: ms}
      - {metric: time.encrypt_kernels, title: its kernels, unit: ms}
      - {metric: time.eval_changing, title: changing policy, unit: ms}
      - {metric: time.eval_changing_kernels, title: its kernels, unit: ms}
      - {metric: time.eval_fixed, title: fixed policy, unit: ms}
      - {metric: time.eval_fixed_kernels, title: its kernels, unit: ms}
