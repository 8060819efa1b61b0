name: warpscope-ccache
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ccache=4.14
