"""What the rules decide before a job starts. Needs only what Snakemake itself installs."""
