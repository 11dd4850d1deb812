# SLURM. All that a site may need to change is in this first block.
default-resources:
  tmpdir: system_tmpdir
  # slurm_partition: cpu
  # slurm_account: my-project
set-resources:
  train_autoencoder: &training
    gpu: 1  # 0 where there are no GPUs
    # slurm_partition: gpu
    # gpu_model: a100
  repeat_training: *training
# software-deployment-method: conda  # otherwise jobs use the environment that you start from
cores: 4  # the most threads that one job asks for

executor: slurm
jobs: 100
local-cores: 2
retries: 2  # each with twice the memory, and more time
latency-wait: 60
rerun-incomplete: true
keep-going: true
slurm-init-seconds-before-status-checks: 10
