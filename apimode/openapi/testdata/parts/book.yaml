Book:
  type: object
  required: [id, title]
  properties:
    id: {type: integer, readOnly: true}
    title: {$ref: "#/Title", description: What the cover says.}
    sequel: {$ref: "#/Book"}
Title: {type: string, maxLength: 80, description: Any title., example: Typee}
