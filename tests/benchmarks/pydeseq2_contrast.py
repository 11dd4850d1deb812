"""What a PyDESeq2 user runs for one contrast. Prints the seconds, without imports and reading."""

import os
import sys
import time

import pandas as pd
from pydeseq2.dds import DeseqDataSet
from pydeseq2.default_inference import DefaultInference
from pydeseq2.ds import DeseqStats

counts, samples = (pd.read_csv(f"{name}.tsv", sep="\t", index_col=0) for name in sys.argv[1:3])
start = time.perf_counter()
options = {"inference": DefaultInference(n_cpus=int(os.environ["OMP_NUM_THREADS"])), "quiet": True}
data = DeseqDataSet(counts=counts, metadata=samples, design="~ batch + condition", **options)
data.deseq2()
tests = DeseqStats(data, contrast=["condition", "treated", "control"], **options)
tests.summary()
print(time.perf_counter() - start)
tests.results_df.to_csv("pydeseq2.tsv", sep="\t")
