{# For each `node` of a relation of (one, other) pairs, the `root` of its connected group.
   An ID that holds across studies has no colon, and is preferred as the root. #}
{% macro connected_groups(pairs) -%}
    with recursive edges as (
        select one, other from {{ pairs }}
        union
        select other, one from {{ pairs }}
    ),

    reachable (node, reached) as (
        select one, one from edges
        union
        select reachable.node, edges.other from reachable inner join edges on reachable.reached = edges.one
    )

    select node, first(reached order by contains(reached, ':'), reached) as root from reachable group by node
{%- endmacro %}
