paths:
  /tokens:
    get:
      operationId: listTokens
      summary: The tokens in use
      description: Needs the scope admin.
      security: [{token: []}]
      responses:
        "200":
          description: The tokens, without their secrets.
          content:
            application/json:
              schema:
                type: object
                required: [tokens]
                properties:
                  tokens: {type: array, items: {$ref: "#/components/schemas/Token"}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: createToken
      summary: Make a token
      description: Needs the scope admin.
      security: [{token: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Token"}}}
      responses:
        "200":
          description: The token with its secret, which is never shown again.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Token"
                  - {type: object, required: [token], properties: {token: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}
  /tokens/{id}:
    delete:
      operationId: revokeToken
      summary: Revoke a token
      description: Needs the scope admin.
      security: [{token: []}]
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "204": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Problem"}
components:
  schemas:
    Token:
      type: object
      required: [id, name, scope, created_at]
      properties:
        id: {type: string, readOnly: true}
        name: {type: string}
        scope: {type: string, enum: [read, candidate, publish, admin]}
        created_at: {type: string, format: date-time, readOnly: true}
