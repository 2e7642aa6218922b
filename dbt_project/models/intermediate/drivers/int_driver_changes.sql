{{ driver_changes(ref('int_mutations'), ref('int_variant_classes'), ref('int_protein_changes')) }}
