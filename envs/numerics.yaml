channels:
  - conda-forge
dependencies:
  - python=3.11
  - anndata=0.12.19
  - beautifulsoup4=4.15.0
  - h5py=3.16.0
  - networkx=3.6.1
  - numba=0.68.0
  - numpy=2.4.6
  - pandas=2.3.3
  - pyarrow-core=25.0.0
  - scikit-learn=1.9.1
  - scipy=1.17.1
  - threadpoolctl=3.7.0
  - pip
  - pip:
      - python-calamine==0.12.0
