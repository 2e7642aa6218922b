tables:
  - name: somatic_metrics
    description: One row per somatic model, scheme, method, group and metric, on patients it did not learn from.
    current_only: true
    checks:
      interval_is_in_order: lower <= upper
    columns:
      - {name: model, data_type: varchar, description: The model's name.}
      - {name: version, data_type: integer, description: "The model's version, counted from 1."}
      - {name: scheme, data_type: varchar, description: cross_validation or test.}
      - name: method
        data_type: varchar
        description: model, one of its learners, starter, likelihood, database_alone, vaf_alone or purecn.
      - name: grouping
        data_type: varchar
        description: all, variant_type, patient, purecn (the calls that it made), or column:NAME of the sheet.
      - {name: group_name, data_type: varchar, description: Which group of that grouping.}
      - name: metric
        data_type: varchar
        description: >-
          auc, average_precision, mcc, sensitivity, specificity, precision, npv, balanced_accuracy or f1.
      - {name: value, data_type: double, description: Its estimate; null if the group lacks a class.}
      - name: lower
        data_type: double
        description: The lower end of its 95% interval, from resampling patients; null with fewer than five.
      - {name: upper, data_type: double, description: The upper end of that interval.}
      - {name: n_patients, data_type: integer, description: Patients tested.}
      - {name: n_candidates, data_type: integer, description: Their labelled candidates that the method scores.}
      - {name: n_somatic, data_type: integer, description: Those of them that are somatic.}
      - {name: call_rate, data_type: double, description: The share of the group's candidates that it scores.}
  - name: somatic_importances
    description: One row per somatic model, learner and feature.
    current_only: true
    key: [model, learner, feature]
    columns:
      - {name: model, data_type: varchar, description: The model's name.}
      - {name: version, data_type: integer, description: "The model's version, counted from 1."}
      - {name: learner, data_type: varchar, description: "lightgbm, xgboost, tabnet or starter."}
      - {name: feature, data_type: varchar, description: "Its column in tumor_features, somatic_calls or tumor_samples."}
      - name: share
        data_type: double
        description: Its share of the mean absolute SHAP value, or of TabNet's attention.
  - name: somatic_curves
    description: One row per somatic model, scheme, method and threshold, of its ROC and precision-recall curves.
    current_only: true
    key: [model, scheme, method, threshold]
    columns:
      - {name: model, data_type: varchar, description: The model's name.}
      - {name: version, data_type: integer, description: "The model's version, counted from 1."}
      - {name: scheme, data_type: varchar, description: cross_validation or test.}
      - {name: method, data_type: varchar, description: As in somatic_metrics.}
      - {name: threshold, data_type: double, description: One of 500 quantiles of the method's score.}
      - {name: sensitivity, data_type: double, description: The share of somatic candidates that reach it.}
      - {name: specificity, data_type: double, description: The share of germline candidates that do not.}
      - {name: precision, data_type: double, description: The share of those reaching it that are somatic.}
  - name: somatic_counts
    description: One row per somatic model, tumor with candidates, and learner.
    current_only: true
    key: [model, study_id, sample_id, method]
    columns:
      - {name: model, data_type: varchar, description: The model's name.}
      - {name: version, data_type: integer, description: "The model's version, counted from 1."}
      - {name: study_id, data_type: varchar, description: "The study, by its source's own ID."}
      - {name: sample_id, data_type: varchar, description: The sample's ID in that study.}
      - {name: method, data_type: varchar, description: "model, or one of its learners."}
      - {name: n_somatic, data_type: double, description: The calls that its corrected TMB would count.}
