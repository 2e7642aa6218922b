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
        description: model, one of its learners, likelihood, database_alone, vaf_alone or purecn.
      - name: grouping
        data_type: varchar
        description: all, variant_type, patient, purecn (the calls that it made), or column:NAME of the sheet.
      - {name: group_name, data_type: varchar, description: Which group of that grouping.}
      - name: metric
        data_type: varchar
        description: auc, average_precision, mcc, sensitivity, specificity, precision, balanced_accuracy or f1.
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
      - {name: learner, data_type: varchar, description: "lightgbm, xgboost or tabnet."}
      - {name: feature, data_type: varchar, description: "Its column in tumor_features, somatic_calls or tumor_samples."}
      - name: share
        data_type: double
        description: Its share of the mean absolute SHAP value, or of TabNet's attention.
