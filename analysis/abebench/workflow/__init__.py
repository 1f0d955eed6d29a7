"""Plans, the steps behind the Snakefile's rules, and clusters."""
