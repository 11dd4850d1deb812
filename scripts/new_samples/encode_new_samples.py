from job import Job, run

from genespan.autoencoder.encoder import Encoder
from genespan.files.h5ad import read_h5ad
from genespan.files.store import load
from genespan.files.tables import write_table


def main(job: Job) -> None:
    new, encoder = read_h5ad(job.input.new), load(job.input.encoder, Encoder)
    write_table(job.output.latent, encoder.table(new.matrix, new.samples.index))


if __name__ == "__main__":
    run(main)
