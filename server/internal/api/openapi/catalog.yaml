paths:
  /catalog:
    post:
      operationId: saveCatalogEntry
      summary: Set the display name, vendor and power of a key
      description: Replaces all three, and keeps the key's aliases. Needs the scope admin.
      security: [{token: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Entry"}}}
      responses:
        "200": {$ref: "#/components/responses/CatalogEntry"}
        default: {$ref: "#/components/responses/Problem"}
  /aliases:
    post:
      operationId: addAlias
      summary: Make a name mean a key, in earlier results too
      description: Needs the scope admin.
      security: [{token: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [kind, alias, key]
              properties:
                kind: {$ref: "#/components/schemas/Kind"}
                alias: {type: string}
                key: {type: string}
      responses:
        "200": {$ref: "#/components/responses/CatalogEntry"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: removeAlias
      summary: Undo an alias, so that the results uploaded under it get that name back
      description: Needs the scope admin.
      security: [{token: []}]
      parameters:
        - {name: kind, in: query, required: true, schema: {$ref: "#/components/schemas/Kind"}}
        - {name: alias, in: query, required: true, schema: {type: string}}
      responses:
        "204": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Problem"}
components:
  responses:
    CatalogEntry:
      description: The key's entry.
      content: {application/json: {schema: {$ref: "#/components/schemas/Entry"}}}
  schemas:
    Kind: {type: string, enum: [model, workload, hardware, framework, precision, spec]}
    Entry:
      type: object
      required: [kind, key]
      properties:
        kind: {$ref: "#/components/schemas/Kind"}
        key: {type: string}
        name: {type: string}
        vendor: {type: string}
        kw: {type: number, description: The all-in power of one GPU. Absent where it is unknown.}
        aliases: {type: array, items: {type: string}, readOnly: true}
