paths:
  /runs/{id}/publish:
    post:
      operationId: publishRun
      summary: Put a candidate on the charts
      description: >-
        The run keeps its date, so runs of later dates supersede it, and a warning says where. If any series would be narrowed,
        the reply is a 409 that names it. Needs the scope publish.
      security: [{token: []}]
      parameters:
        - run_id
        - {name: force, in: query, description: Publishes even a run that narrows a curve., schema: {type: boolean}}
      responses:
        "200": {$ref: "#/components/responses/RunChange"}
        default: {$ref: "#/components/responses/Problem"}
  /runs/{id}/retract:
    post:
      operationId: retractRun
      summary: Take a run off the charts, so that the earlier curves return
      description: Needs the scope publish.
      security: [{token: []}]
      parameters: [run_id]
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [reason], properties: {reason: {type: string, maxLength: 2000}}}}}
      responses:
        "200": {$ref: "#/components/responses/RunChange"}
        default: {$ref: "#/components/responses/Problem"}
  /runs/{id}/restore:
    post:
      operationId: restoreRun
      summary: Give a retracted run the status that it had
      description: A retracted candidate becomes a candidate again. Needs the scope publish.
      security: [{token: []}]
      parameters: [run_id]
      responses:
        "200": {$ref: "#/components/responses/RunChange"}
        default: {$ref: "#/components/responses/Problem"}
  /runs/{id}/mode:
    post:
      operationId: setRunMode
      summary: Correct a run's mode
      description: Needs the scope publish, or for a candidate run the scope candidate.
      security: [{token: []}]
      parameters: [run_id]
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [mode], properties: {mode: {$ref: "#/components/schemas/Mode"}}}}}
      responses:
        "200": {$ref: "#/components/responses/RunChange"}
        default: {$ref: "#/components/responses/Problem"}
components:
  parameters:
    run_id: {name: id, in: path, required: true, description: "The run's id, percent-encoded: a slash is %2F.", schema: {type: string}}
  responses:
    RunChange:
      description: What the charts now show. Repeating the request changes nothing.
      content: {application/json: {schema: {$ref: "#/components/schemas/RunChange"}}}
  schemas:
    Status: {type: string, enum: [published, candidate, retracted]}
    Mode: {type: string, enum: [replace, append]}
    Run:
      type: object
      required: [id, date, status, mode, branch, commit, run_url, pr, note, retraction_reason, retracted_from]
      properties:
        id: {type: string}
        date: {type: string, format: date-time}
        status: {$ref: "#/components/schemas/Status"}
        mode: {$ref: "#/components/schemas/Mode"}
        branch: {type: string}
        commit: {type: string}
        run_url: {type: string}
        pr: {type: string}
        note: {type: string}
        retraction_reason: {type: string}
        retracted_from: {type: string, enum: ["", published, candidate], description: The status that restoring a retracted run gives it.}
    RunChange:
      type: object
      required: [run, changed, series, lacks, warnings]
      properties:
        run: {$ref: "#/components/schemas/Run"}
        changed: {type: boolean, description: False where the run was that way already.}
        series:
          type: array
          items:
            allOf:
              - $ref: "#/components/schemas/Series"
              - type: object
                required: [current_run, points, charted, narrowed]
                properties:
                  current_run: {type: string, nullable: true, description: The run whose curve is on the chart now.}
                  points: {type: integer, description: The run's own points.}
                  charted: {type: integer, description: Those of them that are on the chart now.}
                  narrowed: {type: boolean}
        lacks: {type: array, items: {$ref: "#/components/schemas/Lack"}, description: The planned points that a published run lacks.}
        warnings: {type: array, items: {$ref: "#/components/schemas/Warning"}}
    Lack:
      description: The planned points of one layout for which a run has no successful result.
      allOf:
        - {$ref: "#/components/schemas/Series"}
        - type: object
          required: [recipe, layout, missing, failed]
          properties:
            recipe: {type: string}
            layout: {type: string}
            missing: {type: array, items: {type: integer}, description: The concurrencies with no result.}
            failed: {type: array, items: {type: integer}, description: Those with only failed results.}
