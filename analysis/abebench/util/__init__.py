"""What any layer may use: errors, files, numbers as text, paths, locks and child processes."""
