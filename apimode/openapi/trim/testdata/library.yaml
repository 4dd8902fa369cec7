openapi: 3.0.3
info: {title: Library, version: "1"}
servers: [{url: "/api/{version}", variables: {version: {default: v1}}}]
security: [{token: []}]
tags: [{name: books}, {name: loans}]
x-internal: {$ref: "#/components/schemas/Unused"}
paths:
  /books:
    get:
      operationId: listBooks
      tags: [books]
      parameters: [{name: page, in: query, schema: {type: integer, maximum: 9007199254740993}}]
      responses:
        "200":
          description: Books
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Book"}}
                  next: {$ref: "#/paths/~1books/get/responses/200/content/application~1json/schema"}
    post:
      operationId: addBook
      tags: [books]
      security: [{staff: []}]
      requestBody: {$ref: "#/components/requestBodies/Book"}
      responses:
        "201":
          description: Added
          links:
            lend: {operationId: listLoans}
            show: {$ref: "#/components/links/Show"}
  /books/{id}:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: getBook
      tags: [books]
      responses:
        "200": {description: A title, content: {text/plain: {schema: {$ref: "#/components/schemas/Book/properties/title"}}}}
  /loans:
    get:
      operationId: listLoans
      tags: [loans]
      parameters: [{$ref: "#/paths/~1books/get/parameters/0"}]
      responses:
        "200": {$ref: "#/paths/~1books/get/responses/200"}
  /members:
    get:
      responses:
        "200": {description: Members, content: {application/json: {schema: {$ref: "#/components/schemas/Member"}}}}
  /people: {$ref: "#/paths/~1members"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
    staff: {type: apiKey, in: header, name: X-Staff}
  parameters:
    ID: {name: id, in: path, required: true, schema: {type: string}}
  requestBodies:
    Book: {content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}}
  links:
    Show: {operationRef: "#/paths/~1books~1%7Bid%7D/get"}
  schemas:
    Book: {type: object, properties: {title: {type: string}, sequel: {$ref: "#/components/schemas/Book"}}}
    Member:
      type: object
      required: [kind]
      properties: {kind: {type: string}}
      discriminator: {propertyName: kind, mapping: {guest: Guest}}
    Guest: {type: object}
    Child: {allOf: [{$ref: "#/components/schemas/Member"}]}
    Unused: {type: string}
