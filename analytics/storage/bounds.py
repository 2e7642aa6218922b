"""Numbers that a source gives only as a bound, such as a PD-L1 score of `>=50`."""

#: By number in `patient_records`, the column that holds its `<`, `<=`, `>` or `>=`.
BOUND_COLUMNS = {
    "age_years": "age_bound",
    "pack_years": "pack_years_bound",
    "ecog": "ecog_bound",
    "albumin_g_per_dl": "albumin_bound",
    "nlr": "nlr_bound",
    "tmb_per_mb": "tmb_bound",
    "pdl1_percent": "pdl1_bound",
    "line_of_therapy": "line_bound",
}
