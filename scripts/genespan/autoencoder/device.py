"""Where training runs. This is the only module that speaks to TensorFlow itself."""

import os
from contextlib import suppress

from genespan.autoencoder.backend import keras, tf
from genespan.log import log
from genespan.parallel import thread_count

GPU_VARIABLES = ("CUDA_VISIBLE_DEVICES", "SLURM_JOB_GPUS", "SLURM_STEP_GPUS")
FIRST_WITH_BFLOAT16 = (8, 0)


def set_up_device() -> None:
    """Keep TensorFlow to this job's threads, and let it take GPU memory only as it needs it.

    Both are fixed once TensorFlow has run, and a later call leaves them as they are.
    """
    gpus = tf.config.list_physical_devices("GPU")
    with suppress(RuntimeError):
        tf.config.threading.set_intra_op_parallelism_threads(thread_count())
        tf.config.threading.set_inter_op_parallelism_threads(1)
        for gpu in gpus:
            tf.config.experimental.set_memory_growth(gpu, True)
    log.info(f"Training on {gpus[0].name if gpus else 'the CPU'}.")
    if not gpus and any(os.environ.get(name, "") not in ("", "-1") for name in GPU_VARIABLES):
        log.warning(
            "This job was given a GPU, but TensorFlow cannot use it, so it trains on the CPU. "
            "Install the `cuda` extra or, under conda, set `cuda: true`."
        )


def describe_device() -> dict:
    device = "GPU" if tf.config.list_physical_devices("GPU") else "CPU"
    return {
        "device": device,
        "versions": {"tensorflow": tf.__version__, "keras": keras.__version__},
    }


def precision_policy() -> str:
    """bfloat16 has the range of float32, so it needs no loss scaling; older GPUs lack it."""
    gpus = tf.config.list_physical_devices("GPU")
    details = tf.config.experimental.get_device_details(gpus[0]) if gpus else {}
    is_safe = details.get("compute_capability", (0, 0)) >= FIRST_WITH_BFLOAT16
    return "mixed_bfloat16" if is_safe else "float32"
