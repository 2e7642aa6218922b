version: 2

models:
  - name: int_protein_changes
    description: One row per study and distinct protein change that names a residue, with its place.
  - name: int_driver_changes
    description: >-
      One row per study and distinct change that is a driver, or, without a reason, that says too little to
      tell.
  - name: int_fusions
    description: One row per structural variant and gene that it breaks.
