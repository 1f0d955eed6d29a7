# Every row of every table. With 9 rounds, the interval drops one outlier at each end.
rounds: 9
budget_s: 0.036
point_s: 3
slow_s: 20
timeout_s: 300
memory_mb: 4096
model_coefficients: 6,000,000
