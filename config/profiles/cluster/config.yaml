# Any scheduler with a submit command. Keep the line for yours, and add its queue and account.
# PBS Pro and OpenPBS
cluster-generic-submit-cmd: >-
  qsub -V -l select=1:ncpus={threads}:mem={resources.mem_mb}mb:ngpus={resources.gpu}
  -l walltime=$(({resources.runtime} * 60))
# SGE, where memory is counted for each slot, and sites name `smp` and `gpu` as they like
# cluster-generic-submit-cmd: >-
#   qsub -V -cwd -terse -pe smp {threads} -l h_vmem=$(({resources.mem_mb} / {threads}))M
#   -l h_rt=$(({resources.runtime} * 60)) -l gpu={resources.gpu}
# LSF
# cluster-generic-submit-cmd: >-
#   bsub -n {threads} -R "span[hosts=1]" -M {resources.mem_mb}MB -W {resources.runtime}
#   $(test {resources.gpu} = 0 || echo -gpu num={resources.gpu})
# SLURM, though the `slurm` profile does it better
# cluster-generic-submit-cmd: >-
#   sbatch --parsable -c {threads} --mem {resources.mem_mb} -t {resources.runtime}
#   $(test {resources.gpu} = 0 || echo --gpus {resources.gpu})
default-resources:
  gpu: 0
set-resources:
  train_autoencoder: &training
    gpu: 1  # 0 where there are no GPUs
  repeat_training: *training
# software-deployment-method: conda  # otherwise jobs use the environment that you start from
cores: 4  # the most threads that one job asks for

executor: cluster-generic
jobs: 100
local-cores: 2
retries: 2  # each with twice the memory, and more time
latency-wait: 60
rerun-incomplete: true
keep-going: true
