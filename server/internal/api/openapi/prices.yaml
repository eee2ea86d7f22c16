paths:
  /price-books:
    post:
      operationId: addPriceBook
      summary: Add a price book
      description: >-
        A book never changes. Sending the same one again is fine, and a different one of that name is a 409. Needs the scope admin.
      security: [{token: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/PriceBook"}}}
      responses:
        "200":
          description: The book, with its name in lower case and its hardware under the catalog's keys.
          content: {application/json: {schema: {$ref: "#/components/schemas/PriceBook"}}}
        default: {$ref: "#/components/responses/Problem"}
components:
  schemas:
    PriceBook:
      type: object
      required: [name, date, prices]
      properties:
        name: {type: string, example: ours-2026-10}
        date: {type: string, format: date}
        source: {type: string, description: Credits whoever published the figures.}
        prices:
          type: object
          description: $ per GPU-hour, by hardware that is in the catalog or has results.
          additionalProperties: {type: number, minimum: 0, exclusiveMinimum: true}
