# conda-forge's TensorFlow lags behind, so this environment takes its packages from PyPI.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - anndata==0.12.19
      - h5py==3.14.0
      - keras==3.16.0
      - numba==0.68.1
      - numpy==2.4.6
      - pandas==2.3.3
      - pyarrow==27.0.0
      - scipy==1.17.1
      - tensorflow[and-cuda]==2.22.1
