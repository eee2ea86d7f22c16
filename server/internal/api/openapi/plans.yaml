paths:
  /plans:
    post:
      operationId: uploadPlan
      summary: Store a version of a sweep plan
      description: >-
        Versions may come in any order, and the same file again changes nothing. Another file with the same name and date
        replaces the first. A malformed plan is a 422 whose problems have its line and key. Needs the scope publish.
      security: [{token: []}]
      parameters:
        - {name: name, in: query, required: true, description: The plan that this is a version of., schema: {type: string}}
        - {name: date, in: query, description: A day or an RFC 3339 timestamp. By default now., schema: {type: string}}
        - {name: archived, in: query, description: Whether the recipes are retired., schema: {type: boolean}}
        - {name: filename, in: query, description: Names the file in problems and warnings., schema: {type: string}}
      requestBody:
        required: true
        content: {application/yaml: {schema: {type: string, format: binary}}}
      responses:
        "200":
          description: The version as stored.
          content:
            application/json:
              schema:
                allOf:
                  - {$ref: "#/components/schemas/Version"}
                  - type: object
                    required: [unchanged, warnings]
                    properties:
                      unchanged: {type: boolean}
                      warnings: {type: array, items: {$ref: "#/components/schemas/Warning"}}
        default: {$ref: "#/components/responses/Problem"}
  /plans/{id}:
    delete:
      operationId: deletePlanVersion
      summary: Remove a version, which brings the one before it back into force
      description: Needs the scope admin.
      security: [{token: []}]
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
      responses:
        "204": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Problem"}
  /plans/{id}/source:
    get:
      operationId: getPlanSource
      summary: The file that a version was uploaded as
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
      responses:
        "200":
          description: The file, byte for byte.
          content: {application/yaml: {}}
        default: {$ref: "#/components/responses/Problem"}
components:
  schemas:
    Version:
      type: object
      required: [id, name, date, archived, in_force, recipes, jobs, points]
      properties:
        id: {type: integer}
        name: {type: string}
        date: {type: string, format: date-time}
        archived: {type: boolean}
        in_force: {type: boolean, description: False once a later version has replaced it.}
        recipes: {type: integer}
        jobs: {type: integer}
        points: {type: integer}
