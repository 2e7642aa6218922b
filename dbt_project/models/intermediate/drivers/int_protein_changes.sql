{{ protein_places(ref('int_mutations')) }}
