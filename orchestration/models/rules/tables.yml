tables:
  - name: rule_models
    description: One row per current rule model.
    current_only: true
    key: [model]
    columns:
      - name: model
        data_type: varchar
        description: The model's name.
      - name: version
        data_type: integer
        description: The model's version, counted from 1.
      - name: study_id
        data_type: varchar
        description: The study that it learned from.
      - name: outcome
        data_type: varchar
        description: The field or column that holds the class.
      - name: positive
        data_type: varchar
        description: The class whose probability is in `predictions`.
      - name: n_samples
        data_type: integer
        description: Samples learned from.
      - name: n_genes
        data_type: integer
        description: Genes that vary among them.
      - name: expected
        data_type: varchar
        description: The expected genes that the study measures, separated by commas.
      - name: unwanted
        data_type: varchar
        description: The unwanted genes, likewise.
      - name: is_discovery
        data_type: boolean
        description: Whether the expected genes are penalised, to find other markers.
      - name: prior_weight
        data_type: double
        description: The strength of the prior in the final rules.
      - name: is_nested
        data_type: boolean
        description: Whether cross-validation picked that strength.
      - name: n_folds
        data_type: integer
        description: Folds of cross-validation.
      - name: n_repeats
        data_type: integer
        description: Its repeats.
      - name: notes
        data_type: varchar
        description: What was left out and why, a line each.

  - name: rules
    description: One row per current rule model and rule. All combinations that were never seen share the last.
    current_only: true
    key: [model, rule]
    columns:
      - name: model
        data_type: varchar
        description: The model's name.
      - name: version
        data_type: integer
        description: The model's version, counted from 1.
      - name: rule
        data_type: integer
        description: From 1, the best supported first.
      - name: conditions
        data_type: varchar
        description: The genes and their ranges, rounded; `rule_conditions` has them exactly.
      - name: predicted
        data_type: varchar
        description: The most probable class, `undecided` at a tie, or `no evidence`.
      - name: posterior
        data_type: double
        description: The probability of that class; null with no evidence.
      - name: n_supporting
        data_type: integer
        description: Training samples that meet the conditions and are of that class.
      - name: n_contradicting
        data_type: integer
        description: Those that meet them and are of another.
      - name: lower
        data_type: double
        description: The lower end of the 95% Wilson interval of the share that supports it.
      - name: upper
        data_type: double
        description: The upper end of that interval.

  - name: rule_conditions
    description: One row per current rule model, rule and gene.
    current_only: true
    checks:
      names_a_gene: gene is not null
    columns:
      - name: model
        data_type: varchar
        description: The model's name.
      - name: version
        data_type: integer
        description: The model's version, counted from 1.
      - name: rule
        data_type: integer
        description: As in `rules`.
      - name: position
        data_type: integer
        description: From 1, in the order in which the genes were chosen.
      - name: gene
        data_type: varchar
        description: The gene, or the probe in a study without genes.
      - name: at_least
        data_type: double
        description: The lowest value that meets the condition; null if there is no limit.
      - name: below
        data_type: double
        description: The value that it must stay below; null if there is no limit.

  - name: rule_gene_values
    description: One row per current rule model, chosen gene and training sample.
    current_only: true
    key: [model, sample_id, gene]
    columns:
      - name: model
        data_type: varchar
        description: The model's name.
      - name: version
        data_type: integer
        description: The model's version, counted from 1.
      - name: gene
        data_type: varchar
        description: The gene.
      - name: sample_id
        data_type: varchar
        description: The sample's ID in the model's study.
      - name: class
        data_type: varchar
        description: Its class.
      - name: value
        data_type: double
        description: The expression that was learned from.

  - name: rule_sweep
    description: One row per current rule model and strength of the prior, by cross-validation.
    current_only: true
    key: [model, prior_weight]
    columns:
      - name: model
        data_type: varchar
        description: The model's name.
      - name: version
        data_type: integer
        description: The model's version, counted from 1.
      - name: prior_weight
        data_type: double
        description: The strength.
      - name: auc
        data_type: double
        description: The mean of the folds' own AUCs. In a version trained by 0.1.0, the AUC of the pooled folds.
      - name: lower
        data_type: double
        description: The lower end of its 95% interval, which allows for several samples of a patient.
      - name: upper
        data_type: double
        description: The upper end of that interval.
      - name: mean_fold_auc
        data_type: double
        description: The mean of the folds' own AUCs, in every version.
      - name: prior_frequency
        data_type: double
        description: The share of the folds' models that hold an expected gene or, with none, an unwanted one.
      - name: edit_distance
        data_type: double
        description: The mean number of genes to add or drop to reach the `truth` of the settings.
      - name: mean_parents
        data_type: double
        description: The mean number of genes in a fold's model.

  - name: rule_gene_frequencies
    description: One row per current rule model, strength and gene that a fold chose.
    current_only: true
    key: [model, prior_weight, gene]
    columns:
      - name: model
        data_type: varchar
        description: The model's name.
      - name: version
        data_type: integer
        description: The model's version, counted from 1.
      - name: prior_weight
        data_type: double
        description: The strength.
      - name: gene
        data_type: varchar
        description: The gene.
      - name: frequency
        data_type: double
        description: The share of the folds' models that hold it.

  - name: rule_comparisons
    description: One row per current rule model and other method, on the same folds.
    current_only: true
    key: [model, method]
    columns:
      - name: model
        data_type: varchar
        description: The model's name.
      - name: version
        data_type: integer
        description: The model's version, counted from 1.
      - name: method
        data_type: varchar
        description: A comparator, or the rules with their strength picked inside each fold.
      - name: auc
        data_type: double
        description: The mean of the folds' own AUCs. In a version trained by 0.1.0, the AUC of the pooled folds.
      - name: lower
        data_type: double
        description: The lower end of its 95% interval, which allows for several samples of a patient.
      - name: upper
        data_type: double
        description: The upper end of that interval.
      - name: mean_fold_auc
        data_type: double
        description: The mean of the folds' own AUCs, in every version.

  - name: rule_predictions
    description: One row per current rule model, sample and class. For research, not for treating patients.
    current_only: true
    key: [model, sample_id, class]
    columns:
      - name: model
        data_type: varchar
        description: The model's name.
      - name: version
        data_type: integer
        description: The model's version, counted from 1.
      - name: study_id
        data_type: varchar
        description: The study.
      - name: patient_id
        data_type: varchar
        description: The patient's ID in that study.
      - name: sample_id
        data_type: varchar
        description: The sample's ID in that study.
      - name: class
        data_type: varchar
        description: A class.
      - name: probability
        data_type: double
        description: The probability that the sample is of it.
      - name: is_held_out
        data_type: boolean
        description: True if the sample was trained on, and so is scored by folds that left its person out.
      - name: observed_class
        data_type: varchar
        description: The sample's own class, if known.
