version: 2

models:
  - name: int_sheet_treatments
    description: One row per row of a sheet of treatments, with its days read.
  - name: int_timeline_drugs
    description: One row per treatment that names drugs, on a timeline or in a sheet.
  - name: int_timeline_origins
    description: One row per patient whose treatments or sequencing have dates, with the date that is day 0.
  - name: int_treatment_events
    description: One row per systemic treatment, with its drugs and its days from day 0.
  - name: int_line_starts
    description: One row per patient and line that the rule for lines finds, with the day on which it starts.
  - name: int_treatment_lines
    description: One row per patient and line, as the source numbers them or else by the rule.
