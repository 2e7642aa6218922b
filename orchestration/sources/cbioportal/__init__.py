"""cBioPortal studies, by ID, tarball or folder."""
