version: 2

# A pattern is a regular expression that must match the whole text, and the lowest priority that matches wins.
# Column names are matched as `column_key` writes them, and values as `term` does: see macros/text.sql.
# In a pattern for a name, `_` may be absent, as in CamelCase, and `[[:punct:]]` may not.
seeds:
  - name: fields
    description: >
      One row per harmonised field. A `category` takes only its terms. An `open_category` also keeps any
      other text. A `number` must lie within its range, a `bounded_number` may read like `>89`, a
      `fraction` may be given in percent, and a `percent` as a fraction. A column far above its range is
      divided by `other_unit`.
  - name: field_columns
    description: >
      The column names that can hold a field. Where the name tells what 1, yes and true stand for,
      `yes_means` and `no_means` say so; elsewhere such codes are never guessed.
  - name: field_terms
    description: >
      What a value means, by field. A term with no meaning is a known way of saying "unknown".
      The meaning `unread` keeps a value from a later pattern that would misread it.
      The vocabulary `any` holds for every field. A meaning may repeat a bracket of its pattern, as `\1`.
  - name: drugs
    description: >
      One row per cancer drug, or word for a class of them, with its `class` and a checkpoint inhibitor's
      `target`. `synonyms` are brand names, short names and trial codes, in lower case and without punctuation.
    data_tests:
      - key: {name: drugs_key, arguments: {columns: [drug]}}
  - name: identifying_columns
    description: The names of columns that identify a patient, with what each `holds`. A release with one warns.
  - name: cancer_codes
    description: The OncoTree code of a cancer type, or of one histology of it, for a study that gives no code.
  - name: endpoints
    description: The usual endpoints, and how their columns begin. Any other needs `X_MONTHS` and `X_STATUS`.
  - name: endpoint_parts
    description: >
      The columns that make up an endpoint, and how their names end. A month is 30.4375 days. A time of the
      kind `no_unit` is only reported.
  - name: time_origins
    description: What the name of an endpoint's start column says of its time origin.
  - name: study_rules
    description: What is known of particular studies. `oncohort.toml` adds to these rules and outranks them.
    config:
      column_types: {value: varchar}
  - name: null_terms
    description: The ways of writing "no value", in lower case.
    data_tests:
      - key: {name: null_terms_key, arguments: {columns: [term]}}
  - name: exome_terms
    description: Panel names that stand for all genes, in lower case.
  - name: assay_sizes
    description: The coding megabases by which a count of calls becomes a TMB.
  - name: person_id_patterns
    description: >
      Patient IDs that name one person in every study, whose last `length` characters are the `person_id`.
      These patterns are globs, which are far quicker to try on every patient.
  - name: variant_classes
    description: >-
      The classes of MAFs, VEP, SnpEff, ANNOVAR, Funcotator and Oncotator, with what each does to a protein.
      Of several, the lowest `rank` stands. A class that is not here ranks just before those that do nothing.
    data_tests:
      - key: {name: variant_classes_key, arguments: {columns: [term]}}
  - name: call_statuses
    description: The values of `Mutation_Status` that matter. Any other is taken for a somatic call.
  - name: everyday_gene_names
    description: What clinicians call some genes. They are offered for a name that is not found, and rename nothing.
  - name: gene_renames
    description: Old symbols that are common in cancer panels and MAFs, with HGNC's current ones.
  - name: common_genes
    description: Genes that `gene_status` answers for even when no loaded study mentions them.
  - name: tumor_terms
    description: >-
      The FILTER values that pass in a tumor's VCF, among them those that only guess at germline or rest on
      the normal; those that pass in a MAF; and paired callers' somatic statuses.
