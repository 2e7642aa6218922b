version: 2

models:
  - name: clinical_attributes
    description: One row per clinical value in a source, whether or not it is harmonised.
    config:
      meta: {order_by: [study_id, attribute, patient_id, sample_id]}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: patient_id
        description: The patient's ID in that study.
      - name: sample_id
        description: The sample; null for a value of the patient.
      - name: attribute
        description: The column's name in the source.
      - name: label
        description: The column's display name.
      - name: value
        description: The text as written; null if it is a way of writing no value.
      - name: numeric_value
        description: The number in it, if it is one.
      - name: bound
        description: "<, <=, > or >= if that number is only a bound."
      - name: missing_as
        description: How a missing value was written, such as [Not Available].
