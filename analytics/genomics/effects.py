"""What a nonsynonymous call does to its protein, in the four kinds that figures tell apart."""

#: When a gene has several calls, the first of these stands for it.
EFFECTS = ["Truncating", "In-frame", "Missense", "Other mutation"]

#: SQL on a row of `mutations`, for the place of its effect in `EFFECTS`. It reads MAF's and VEP's terms.
EFFECT_NUMBER = """
    case
        when regexp_matches(variant_classification, 'nonsense|frame.?shift|splice|stop.gained', 'i') then 0
        when regexp_matches(variant_classification, 'in.?frame', 'i') then 1
        when regexp_matches(variant_classification, 'missense', 'i') then 2
        else 3
    end
    """
