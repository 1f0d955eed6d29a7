# Figures to publish. With 15 rounds, the interval drops three outliers at each end.
rounds: 15
budget_s: 0.1
point_s: 8
slow_s: 20
spread_s: 30
patience_s: 900
timeout_s: 3600
memory_mb: 16384
model_coefficients: 30,000,000
