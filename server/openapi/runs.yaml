paths:
  /runs:
    get:
      operationId: listRuns
      summary: Runs with their verdicts, newest first
      description: With a filter, the runs that have a result in a matching series, and the counts of those series alone.
      parameters:
        - filter
        - {name: status, in: query, schema: {type: array, items: {$ref: "#/components/schemas/Status"}}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
        - after
      responses:
        "200":
          description: A page of runs.
          content:
            application/json:
              schema:
                type: object
                required: [synthetic, runs, next]
                properties:
                  synthetic: {type: boolean}
                  runs: {type: array, items: {$ref: "#/components/schemas/RunSummary"}}
                  next: {$ref: "#/components/schemas/Next"}
        default: {$ref: "#/components/responses/Problem"}
  /runs/{id}:
    get:
      operationId: getRun
      summary: One run, with its changelog and its latest 200 uploads and events
      parameters: [run_id]
      responses:
        "200":
          description: The run.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/RunSummary"
                  - type: object
                    required: [synthetic, changelog, uploads, events]
                    properties:
                      synthetic: {type: boolean}
                      changelog: {type: array, items: {$ref: "#/components/schemas/ChangelogEntry"}}
                      uploads: {type: array, items: {$ref: "#/components/schemas/Upload"}}
                      events: {type: array, items: {$ref: "#/components/schemas/Event"}}
        default: {$ref: "#/components/responses/Problem"}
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
  /events:
    get:
      operationId: listEvents
      summary: Who changed what and when, newest first
      description: Needs the scope admin.
      security: [{token: []}]
      parameters:
        - {name: noun, in: query, description: "The part of an action before its dot, such as run or token.", schema: {type: string}}
        - {name: subject, in: query, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
        - after
      responses:
        "200":
          description: A page of events.
          content:
            application/json:
              schema:
                type: object
                required: [events, next]
                properties:
                  events: {type: array, items: {$ref: "#/components/schemas/Event"}}
                  next: {$ref: "#/components/schemas/Next"}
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
    RunSummary:
      allOf:
        - $ref: "#/components/schemas/Run"
        - type: object
          required: [results, failed, verdicts, models, hardware]
          properties:
            results: {type: integer, description: Withdrawn results count too.}
            failed: {type: integer}
            verdicts: {$ref: "#/components/schemas/Tally"}
            models: {$ref: "#/components/schemas/Names"}
            hardware: {$ref: "#/components/schemas/Names"}
    Tally:
      type: object
      description: Numbers of series. In a list of runs they are against the default base, at the default threshold.
      required: [regressed, mixed, incomparable, improved, new, unchanged, all_failed, narrowed]
      properties:
        regressed: {type: integer}
        mixed: {type: integer}
        incomparable: {type: integer}
        improved: {type: integer}
        new: {type: integer}
        unchanged: {type: integer}
        all_failed: {type: integer, description: Series in which every job failed. They are counted nowhere else.}
        narrowed: {type: integer, description: These have their verdicts too.}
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
    ChangelogEntry:
      type: object
      required: [config_keys, description, pr]
      properties:
        config_keys: {$ref: "#/components/schemas/Names"}
        description: {type: array, items: {type: string}}
        pr: {type: string}
    Event:
      type: object
      required: [id, time, token, action, subject, detail]
      properties:
        id: {type: string}
        time: {type: string, format: date-time}
        token: {type: string, description: The name of the token that made the change.}
        action: {type: string, example: run.retract}
        subject: {type: string}
        detail: {type: string}
