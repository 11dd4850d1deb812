# One machine: every core, and training jobs that take turns on the GPU.
cores: all
resources:
  gpu: 1
  # mem_mb: 30000  # jobs that would together need more than this wait for each other
rerun-incomplete: true
keep-going: true
