openapi: 3.1.0
info: {title: Library API, version: "1"}
servers:
  - url: https://{region}.library.example/v1
    variables: {region: {default: north}}
security: [{key: []}]
paths:
  /books:
    get:
      operationId: listBooks
      summary: List books
      parameters:
        - {name: page, in: query, schema: {type: integer, default: 1}}
        - {name: per_page, in: query, schema: {type: integer, default: 20, maximum: 50}}
        - {name: title, in: query, schema: {type: string, pattern: "(?!x)"}}
      responses:
        200:
          content:
            application/json:
              schema: {type: array, items: {$ref: "parts/book.yaml#/Book"}}
    post:
      operationId: addBook
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "parts/book.yaml#/Book"}
  /books/{id}:
    get:
      operationId: getBook
      parameters: [{$ref: "#/components/parameters/Lost"}]
    delete: {operationId: burnBook, deprecated: true}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Library-Key}
