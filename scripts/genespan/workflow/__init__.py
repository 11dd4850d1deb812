"""What the rules need to know before any job runs. Nothing here imports the numerical stack."""
