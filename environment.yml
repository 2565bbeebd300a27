# conda env create -f environment.yml && conda activate hslib
# For laser_lr, then add: pip install --no-deps -c constraints.txt laserembeddings
name: hslib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - -c constraints.txt
      - -e .[dev]
