"""What a nonsynonymous call does to its protein, in the four kinds that figures tell apart."""

#: When a gene has several calls, the first of these stands for it.
EFFECTS = ["Truncating", "In-frame", "Missense", "Other mutation"]

#: SQL on a row of `mutations`, for the place of its effect in `EFFECTS`. It reads each annotator's terms.
EFFECT_NUMBER = """
    case
        when regexp_matches(variant_classification, 'nonsense|stop.?gain|(^|[^n])frame.?shift', 'i') then 0
        when regexp_matches(variant_classification, 'in.?frame|nonframeshift', 'i') then 1
        when regexp_matches(variant_classification, 'missense|non.?synonymous.(snv|coding)', 'i') then 2
        when regexp_matches(variant_classification, 'splicing|splice($|.(site|donor|acceptor))', 'i') then 0
        else 3
    end
    """
