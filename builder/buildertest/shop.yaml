openapi: 3.0.3
info: {title: Shop, version: "1"}
servers: [{url: /api}]
security: [{token: []}]
paths:
  /orders:
    get:
      operationId: listOrders
      summary: List orders
      tags: [orders]
      responses:
        "200":
          description: The orders
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Order"}}}}
  /orders/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer, maximum: 9007199254740993}}]
    get:
      operationId: getOrder
      summary: Get an order
      tags: [orders]
      responses:
        "200": {description: The order, content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}}
    delete:
      operationId: deleteOrder
      summary: Delete an order
      tags: [orders]
      responses: {"204": {description: Deleted}}
  /notes:
    get:
      operationId: listNotes
      summary: List notes <img src=x onerror="document.title='ran'">
      tags: [notes]
      responses: {"200": {description: The notes}}
    post:
      operationId: createNote
      summary: Create a note
      tags: [notes]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Note"}}}}
      responses: {"201": {description: Created}}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  schemas:
    Order: {type: object, properties: {id: {type: integer}}}
    Note: {type: object, properties: {text: {type: string}}}
