# The examples. They run when no other config names datasets; config/README.md has every setting.
datasets:
  # A 60-gene network with a known truth, seen through time series and knockouts.
  simulated:
    matrix: "{results}/_examples/simulated/matrix.tsv"
    values: abundance
    samples: "{results}/_examples/simulated/samples.tsv"
    design:
      series: series
      time: time
      target: target
      perturbation: perturbation
    known_network: "{results}/_examples/simulated/truth.tsv"
    autoencoder:
      latent: [2]

  # Thirty measurements of cell nuclei in 569 biopsies, as scikit-learn ships them.
  breast_cancer:
    matrix: "{results}/_examples/breast_cancer/matrix.tsv"
    values: transformed
    samples: "{results}/_examples/breast_cancer/samples.tsv"
    design:
      label: diagnosis
    autoencoder:
      latent: [2]
