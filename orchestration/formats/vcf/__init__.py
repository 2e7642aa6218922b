"""VCFs as somatic callers and annotators write them."""
