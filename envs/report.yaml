channels:
  - conda-forge
dependencies:
  - python=3.11
  - anndata=0.12.19
  - h5py=3.16.0
  - jinja2=3.1.6
  - matplotlib-base=3.11.2
  - numpy=2.4.6
  - pandas=2.3.3
  - plotly=7.1.0
  - pyarrow-core=25.0.0
  - scipy=1.17.1
  - xlsxwriter=3.2.9
