# The tables to which a model of any family can add rows. Each family's folder has its own as well.
#
# `current_only` leaves out the rows of earlier versions. `key` and `checks` are data tests: no two rows
# share the key, and no row makes a check false.
tables:
  - name: model_status
    description: One row per model in the settings, trained or not.
    key: [model]
    columns:
      - name: model
        data_type: varchar
        description: The model's name.
      - name: family
        data_type: varchar
        description: What it is a model of; `patient` for the outcomes of patients.
      - name: is_pinned
        data_type: boolean
        description: Whether the settings name the version that stays current.
      - name: is_trained
        data_type: boolean
        description: False if the model was skipped, and so has no current version.
      - name: detail
        data_type: varchar
        description: The current version in one line, or why the model was skipped.

  - name: model_versions
    description: One row per model and version that a release has named.
    key: [model, version]
    columns:
      - name: model
        data_type: varchar
        description: The model's name.
      - name: version
        data_type: integer
        description: The model's version, counted from 1.
      - name: is_current
        data_type: boolean
        description: Whether this version made the rows in `predictions`.
      - name: family
        data_type: varchar
        description: What it is a model of; `patient` for the outcomes of patients.
      - name: kind
        data_type: varchar
        description: The kind of model, as in the settings.
      - name: outcome
        data_type: varchar
        description: What it predicts.
      - name: n_patients
        data_type: integer
        description: Persons learned from. Records that are known to be one person's count once.
      - name: n_positive
        data_type: integer
        description: Those of them whose outcome is true; null for a model of survival.
      - name: training_studies
        data_type: varchar
        description: The IDs of the studies learned from, separated by commas.
      - name: is_simulated
        data_type: boolean
        description: Whether it learned from simulated patients.
      - name: trained_at
        data_type: timestamp
        description: When it was trained, in UTC.
      - name: training_method
        data_type: varchar
        description: Whether it was trained from nothing, or updated from the version before.
      - name: settings
        data_type: varchar
        description: Its table in the settings when it was trained, as JSON.
      - name: exclusions
        data_type: varchar
        description: By reason, how many were left out when it was trained, as JSON.
      - name: data_fingerprint
        data_type: varchar
        description: SHA-256 of the records that it learned from and was validated on.
      - name: warning
        data_type: varchar
        description: Why its validation may flatter it; usually null.
      - name: libraries
        data_type: varchar
        description: As JSON, the version of each library that it was trained with; empty if that was not recorded.

  - name: model_exclusions
    description: One row per model, study and reason why patients are not learned from.
    key: [model, study_id, reason]
    columns:
      - name: model
        data_type: varchar
        description: The model's name.
      - name: study_id
        data_type: varchar
        description: The study.
      - name: reason
        data_type: varchar
        description: The first reason that applies.
      - name: n_patients
        data_type: integer
        description: Patients left out for it.

  - name: model_metrics
    description: One row per model, version, scheme, cohort and metric, on held-out patients.
    checks:
      interval_is_in_order: lower <= upper
    columns:
      - name: model
        data_type: varchar
        description: The model's name.
      - name: version
        data_type: integer
        description: The model's version, counted from 1.
      - name: scheme
        data_type: varchar
        description: "`cross_validation`, `leave_study_out`, or `prospective` (scored before training)."
      - name: cohort
        data_type: varchar
        description: The study whose patients were tested, or `all`; `to_date` pools every prospective test so far.
      - name: metric
        data_type: varchar
        description: Such as `auc`, `brier` or `calibration_slope`; for survival, `concordance` or `observed_12_months`.
      - name: value
        data_type: double
        description: Its estimate.
      - name: lower
        data_type: double
        description: The lower end of its 95% interval (DeLong for the AUC).
      - name: upper
        data_type: double
        description: The upper end of that interval.
      - name: n_patients
        data_type: integer
        description: Persons tested.
      - name: n_positive
        data_type: integer
        description: Those of them whose outcome is true.
      - name: n_training_patients
        data_type: integer
        description: Persons whom the tested model learned from; a mean over folds.
      - name: n_events
        data_type: integer
        description: For a model of survival, those whose event was seen; else null.

  - name: model_baselines
    description: One row per model, version, scheme, cohort and baseline.
    checks:
      auc_is_a_share: auc between 0 and 1
    columns:
      - name: model
        data_type: varchar
        description: The model's name.
      - name: version
        data_type: integer
        description: The model's version, counted from 1.
      - name: scheme
        data_type: varchar
        description: "`cross_validation`, `leave_study_out`, or `prospective` (scored before training)."
      - name: cohort
        data_type: varchar
        description: The study whose patients were tested, or `all`; `to_date` pools every prospective test so far.
      - name: baseline
        data_type: varchar
        description: Such as `tmb`, `pdl1`, `loris`, `lightgbm`, `priors` or `weak_priors`.
      - name: auc
        data_type: double
        description: The baseline's AUC. For a model of survival, each AUC in this table is a concordance.
      - name: lower
        data_type: double
        description: The lower end of its 95% DeLong interval.
      - name: upper
        data_type: double
        description: The upper end of that interval.
      - name: model_auc
        data_type: double
        description: The model's held-out AUC on the same patients.
      - name: model_lower
        data_type: double
        description: The lower end of its 95% DeLong interval.
      - name: model_upper
        data_type: double
        description: The upper end of that interval.
      - name: difference
        data_type: double
        description: The model's AUC less the baseline's.
      - name: difference_lower
        data_type: double
        description: The lower end of its paired 95% DeLong interval.
      - name: difference_upper
        data_type: double
        description: The upper end of that interval.
      - name: n_patients
        data_type: integer
        description: Tested persons who have the baseline's inputs.
      - name: n_positive
        data_type: integer
        description: Those of them whose outcome is true.
      - name: warning
        data_type: varchar
        description: Set when TMB from several assays is pooled.
      - name: n_events
        data_type: integer
        description: For a model of survival, those whose event was seen; else null.

  - name: model_edges
    description: One row per model, version and arc of its network.
    key: [model, version, parent, child]
    columns:
      - name: model
        data_type: varchar
        description: The model's name.
      - name: version
        data_type: integer
        description: The model's version, counted from 1.
      - name: parent
        data_type: varchar
        description: The feature, or the outcome, that the arc starts from.
      - name: child
        data_type: varchar
        description: The feature that it points to.
      - name: weight
        data_type: double
        description: Mutual information in nats; between two features of a TAN, given the outcome.

  - name: predictions
    description: One row per current model and scored patient. For research, not for treating patients.
    current_only: true
    key: [model, study_id, patient_id]
    checks:
      probability_is_a_share: probability between 0 and 1 + 1e-9
      trained_on_means_held_out: observed is null or is_held_out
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
        description: The sample, for a model of samples; else null.
      - name: probability
        data_type: double
        description: The probability of the model's outcome.
      - name: is_held_out
        data_type: boolean
        description: True if the person was trained on, and so is scored by folds that left them out.
      - name: is_predicted_positive
        data_type: boolean
        description: Whether the probability is above the outcome's rate among those learned from; null if no feature is known.
      - name: observed
        data_type: boolean
        description: The outcome, on the one record per person that cross-validation used; else null.
      - name: n_known_features
        data_type: integer
        description: How many of a patient model's features the record has. With none, the probability is the base rate.
