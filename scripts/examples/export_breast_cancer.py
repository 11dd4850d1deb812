import pandas as pd
from job import Job, run
from sklearn.datasets import load_breast_cancer

from genespan.files.tables import write_table


def main(job: Job) -> None:
    table = load_breast_cancer()
    samples = pd.Index([f"biopsy{k + 1}" for k in range(len(table.data))], name="sample")
    features = pd.Index(table.feature_names, name="gene")
    write_table(job.output.matrix, pd.DataFrame(table.data.T, features, samples))
    write_table(
        job.output.samples, pd.DataFrame({"diagnosis": table.target_names[table.target]}, samples)
    )


if __name__ == "__main__":
    run(main)
