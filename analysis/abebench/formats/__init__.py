"""All that is stored: plans, jobs, records, bundles and the layout of a run."""
