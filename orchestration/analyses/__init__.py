"""Working out the saved analyses for a release."""
