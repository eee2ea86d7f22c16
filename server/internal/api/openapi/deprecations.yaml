paths:
  /deprecations:
    post:
      operationId: deprecate
      summary: Deprecate a model, a workload, or a model with a workload or precision
      description: Replaces a deprecation of the same scope. Needs the scope admin.
      security: [{token: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Deprecation"}}}
      responses:
        "200":
          description: The deprecation, under the catalog's names.
          content: {application/json: {schema: {$ref: "#/components/schemas/Deprecation"}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: undeprecate
      summary: Remove the deprecation of exactly this scope
      description: Needs the scope admin.
      security: [{token: []}]
      parameters:
        - {name: model, in: query, schema: {type: string}}
        - {name: workload, in: query, schema: {type: string}}
        - {name: precision, in: query, schema: {type: string}}
      responses:
        "204": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Problem"}
components:
  schemas:
    Deprecation:
      type: object
      description: An empty model, workload or precision matches any.
      properties:
        model: {type: string}
        workload: {type: string}
        precision: {type: string}
        date: {type: string, format: date, description: By default today.}
        reason: {type: string}
        successor: {type: string}
        archived: {type: boolean, readOnly: true, description: Whether it follows from archived recipes.}
