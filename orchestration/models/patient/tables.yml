tables:
  - name: model_calibration
    description: One row per model, version, scheme, cohort and group of similar predictions.
    checks:
      observed_is_a_share: observed between 0 and 1
    columns:
      - &model
        name: model
        data_type: varchar
        description: The model's name.
      - &version
        name: version
        data_type: integer
        description: The model's version, counted from 1.
      - name: scheme
        data_type: varchar
        description: As in `model_metrics`.
      - name: cohort
        data_type: varchar
        description: As in `model_metrics`.
      - name: expected
        data_type: double
        description: The group's mean predicted probability.
      - name: observed
        data_type: double
        description: The share of it whose outcome is true.
      - name: lower
        data_type: double
        description: The lower end of its 95% Wilson interval.
      - name: upper
        data_type: double
        description: The upper end of that interval.
      - name: n_patients
        data_type: integer
        description: Persons in the group.
      - name: months
        data_type: integer
        description: For a model of survival, the time; `observed` and its interval are then Kaplan and Meier's.

  - name: model_roc_curves
    description: One row per model, version, predictor and point of its cross-validated ROC curve.
    checks:
      rates_are_shares: greatest(false_positive_rate, true_positive_rate) <= 1
    columns:
      - *model
      - *version
      - name: predictor
        data_type: varchar
        description: The word `model`, or a baseline.
      - name: false_positive_rate
        data_type: double
        description: One less the specificity.
      - name: true_positive_rate
        data_type: double
        description: The sensitivity.

  - name: model_decision_curves
    description: One row per model, version and threshold, from cross-validated predictions.
    key: [model, version, threshold]
    columns:
      - *model
      - *version
      - name: threshold
        data_type: double
        description: The probability from which a patient is selected.
      - name: net_benefit
        data_type: double
        description: True positives less false ones weighted by the threshold's odds, per patient.
      - name: net_benefit_of_all
        data_type: double
        description: The same if everyone is selected.

  - name: model_subgroups
    description: One row per model, version and subgroup, from cross-validated predictions.
    key: [model, version, field, subgroup]
    columns:
      - *model
      - *version
      - name: field
        data_type: varchar
        description: What the subgroups differ in.
      - name: subgroup
        data_type: varchar
        description: Its value, or `unknown`.
      - name: auc
        data_type: double
        description: Null with fewer than five persons of either outcome. For a model of survival, the concordance.
      - name: lower
        data_type: double
        description: The lower end of its 95% DeLong interval.
      - name: upper
        data_type: double
        description: The upper end of that interval.
      - name: expected_rate
        data_type: double
        description: The mean predicted probability.
      - name: n_patients
        data_type: integer
        description: Persons in the subgroup.
      - name: n_positive
        data_type: integer
        description: Those of them whose outcome is true.
      - name: n_events
        data_type: integer
        description: For a model of survival, those whose event was seen; else null.

  - name: model_controls
    description: >-
      One row per current model of immunotherapy, study with controls, endpoint and term. It tells how much
      of the score is prognostic, and how much predicts the drug's effect.
    current_only: true
    key: [model, control_study, endpoint, term]
    columns:
      - *model
      - *version
      - name: control_study
        data_type: varchar
        description: The study whose patients are not known to have had a checkpoint inhibitor.
      - name: endpoint
        data_type: varchar
        description: OS or PFS.
      - name: design
        data_type: varchar
        description: "Where the treated patients are from: `same_study` or `other_studies`."
      - name: term
        data_type: varchar
        description: "`controls`, `treated`, `interaction` (their ratio) or `prognostic_share`."
      - name: estimate
        data_type: double
        description: >-
          The hazard ratio per standard deviation of the score's log odds. The share is the controls' log
          hazard ratio over that of the treated.
      - name: lower
        data_type: double
        description: The lower end of its 95% interval.
      - name: upper
        data_type: double
        description: The upper end of that interval.
      - name: p_value
        data_type: double
        description: Wald's test of a ratio of 1; null for the share.
      - name: n_patients
        data_type: integer
        description: Persons behind the estimate.
      - name: n_events
        data_type: integer
        description: Those of them whose event was seen.

  - name: model_missingness
    description: One row per model, version, study learned from and feature.
    key: [model, version, study_id, feature]
    columns:
      - *model
      - *version
      - name: study_id
        data_type: varchar
        description: The study.
      - name: feature
        data_type: varchar
        description: The feature.
      - name: n_known
        data_type: integer
        description: Persons learned from who have a value.
      - name: n_patients
        data_type: integer
        description: Persons learned from.

  - name: model_coefficients
    description: One row per logistic or Cox model, version and term.
    checks:
      interval_is_in_order: lower <= upper
    columns:
      - *model
      - *version
      - name: feature
        data_type: varchar
        description: The feature.
      - name: state
        data_type: varchar
        description: The state, for a category; else null.
      - name: reference
        data_type: varchar
        description: The state that it is compared with.
      - name: coefficient
        data_type: double
        description: The change in log odds, or in log hazard, per unit of the feature, at the posterior's mode.
      - name: lower
        data_type: double
        description: The lower end of its 95% credible interval.
      - name: upper
        data_type: double
        description: The upper end of that interval.
      - name: prior_mean
        data_type: double
        description: The mean of its normal prior.
      - name: prior_sd
        data_type: double
        description: The standard deviation of that prior.
      - name: n_known
        data_type: integer
        description: Persons learned from who have the feature. With none, the coefficient is the prior's.

  - name: model_edge_strengths
    description: One row per TAN or general network, version and pair of nodes.
    key: [model, version, a, b]
    columns:
      - *model
      - *version
      - name: a
        data_type: varchar
        description: A feature, or the outcome.
      - name: b
        data_type: varchar
        description: Another.
      - name: bootstrap
        data_type: double
        description: The share of 500 hill-climbing networks on resampled persons that join the two.
      - name: random_starts
        data_type: double
        description: The share of 500 from random starting networks that do.
      - name: is_in_model
        data_type: boolean
        description: Whether the model joins them.
