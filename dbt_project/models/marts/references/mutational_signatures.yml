version: 2

models:
  - name: mutational_signatures
    description: One row per signature and context. Empty until the reference signatures is loaded.
    config:
      meta: {order_by: [signature, context]}
    columns:
      - name: signature
        description: Such as SBS4.
      - name: context
        description: One of the 96 substitutions, such as A[C>A]A.
      - name: probability
        description: The context's share of the signature.
