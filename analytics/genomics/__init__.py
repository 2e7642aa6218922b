"""A cohort's alterations: as an oncoprint, and along one protein."""

from oncohort.analytics.genomics.oncoprint import Oncoprint, oncoprint
from oncohort.analytics.genomics.protein import ProteinMutations, protein_mutations

__all__ = ["Oncoprint", "ProteinMutations", "oncoprint", "protein_mutations"]
