"""Where the user says that a VCF keeps its annotation."""

from pydantic import BaseModel


class AnnotationFields(BaseModel):
    """INFO fields, or parts of CSQ or ANN. Where none is named, the usual ones are looked for."""

    frequency_fields: list[str] = []
    cosmic_fields: list[str] = []
    context_field: str | None = None
