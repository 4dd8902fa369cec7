# yaml-language-server: $schema=mcpgen.plan.schema.json
# This plan is yours. Rename or reword a tool, raise its risk, or give it
#   drop: <reason>          to stop exposing it
#   pinned: true            to keep it listed when the rest are behind search
#   fixed: {name: value}    to hide a parameter behind one value
# Then run "mcpgen ." here. "mcpgen refresh ." merges in the source's changes.
format: 1
name: shop
base_url: https://shop.example/api
source:
  kind: openapi
  location: shop.json
options:
  profile: standard
auth:
  mode: none

tools:
  - name: list_orders
    description: |-
      About /orders.
      Use this to browse; for one whole record, use get_order.
    risk: read
    paged: true
    parameters:
      type: object
      properties:
        status: {type: string, description: The status.}
        region: {type: string, description: The region.}
      required: [region]
    fixed: {region: eu}
    example: {region: example}
    routes:
      - method: GET
        path: /orders
        api:
          params:
            - {arg: status, in: query}
            - {arg: region, in: query}

  - name: fetch_order
    pinned: true
    description: |-
      About /orders/{id}.
      Use this when you know the id; to find it, use list_orders.
    risk: read
    paged: true
    parameters:
      type: object
      properties:
        id: {type: integer}
      required: [id]
    example: {id: 1}
    routes:
      - method: GET
        path: /orders/{id}
        api:
          params:
            - {arg: id, in: path}

  - name: create_order
    description: |-
      About /orders.
      Use this only to make that change; to look, use list_orders.
    risk: write
    risk_reason: the method is POST
    parameters:
      type: object
      properties:
        note: {type: string, description: The note.}
    routes:
      - method: POST
        path: /orders
        api:
          params:
            - {arg: note, in: query}

  - name: list_customers
    drop: private
    description: About /customers.
    risk: read
    paged: true
    parameters: {type: object}
    routes:
      - method: GET
        path: /customers
        api: {}

dropped:
  - name: delete_order
    method: DELETE
    path: /orders/{id}
    risk: destructive
    by: profile
    reason: destructive, as the method is DELETE; needs --profile full
  - name: refund_order
    method: POST
    path: /orders/{id}/refund
    risk: financial
    by: profile
    reason: financial, as it has a money word ("refund"); needs --profile full
  - name: get_health
    method: GET
    path: /health
    risk: read
    by: rule
    reason: 'a health probe: it is for monitors, and does no task'

# Fingerprints of what the source last said, by which a refresh tells your edits
# from its changes. Leave them as they are.
seen:
  - GET /orders | list_orders | 0.3ffb07.ec7ffa.ffbfdf.73e27d status=0990.b023a2 region!=a483.b023a2
  - GET /orders/{id} | get_order | 0.5125c6.a0cfa5.445df8.69b264 id!=0000.d2b053
  - POST /orders | create_order | 1.3ffb07.fe8894.000000.846447 note=c678.b023a2
  - GET /customers | list_customers | 0.03d9d3.03d9d3.000000.a2ba5a
seen_upstream: [base_url.1dfbc8, origins.0d4cbb, auth.a3a6bf, site.25cbfc]
