# Threads, memory and time, from the size of a job's data. A retry gets more.

WORK = needs.WORK | {kind: work for stage in STAGES.values() for kind, work in stage.work.items()}


def shape_in(path):
    """Resources are asked for again once the summary exists."""
    if not os.path.exists(path):
        return Shape(1, 1, 1, 1, 1)
    return Shape.of(json.loads(Path(path).read_text("utf-8")))


def sized(kind, wildcards):
    """A kind of work, or a function that names one, with the shape that decides its needs."""
    summary = "input/matrix.json" if kind == "preprocess" else "preprocess/summary.json"
    work = WORK[kind(wildcards) if callable(kind) else kind]
    return work, shape_in(at(summary).format(dataset=wildcards.dataset))


def threads_for(kind):
    return lambda wildcards: needs.Work.threads(*sized(kind, wildcards))


def memory_for(kind):
    return lambda wildcards, attempt: (
        needs.Work.megabytes(*sized(kind, wildcards)) * 2 ** (attempt - 1)
    )


def minutes_for(kind):
    return lambda wildcards, attempt: needs.Work.minutes(*sized(kind, wildcards)) * attempt


def reading_need(wildcards, keys):
    return needs.reading_need(sum(given_files(wildcards.dataset, keys).values(), []))


def reading_memory(*keys):
    return lambda wildcards, attempt: reading_need(wildcards, keys) * 2 ** (attempt - 1)


def reading_minutes(*keys):
    return (
        lambda wildcards, attempt: (needs.BASE_MINUTES + reading_need(wildcards, keys) // 500)
        * attempt
    )


def reading_threads(*keys):
    return lambda wildcards: needs.MOST_THREADS if reading_need(wildcards, keys) > 550 else 1
