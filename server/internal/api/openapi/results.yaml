paths:
  /results:
    post:
      operationId: upload
      summary: Upload results
      description: >-
        The body is a file in any known format, recognised by its content. It is stored whole or not at all, and sending
        it again changes nothing. A parameter fills what a row lacks, and never overrides what a row states.
        Needs the scope candidate, or publish for a run that is not a candidate.
      security: [{token: []}]
      parameters:
        - {name: dry_run, in: query, description: Give the receipt and store nothing., schema: {type: boolean}}
        - {name: skip_invalid, in: query, description: Store the good rows and list the rest., schema: {type: boolean}}
      requestBody:
        required: true
        content: {"*/*": {schema: {type: string, format: binary}}}
      responses:
        "200":
          description: What was stored.
          content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: listResults
      summary: A page of results, by series, then run, then id
      parameters:
        - filter
        - scope
        - run
        - x
        - "y"
        - prices
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 10000, default: 1000}}
        - after
      responses:
        "200":
          description: The page.
          content:
            application/json:
              schema:
                type: object
                required: [results, next]
                properties:
                  results: {type: array, items: {$ref: "#/components/schemas/Result"}}
                  next: {$ref: "#/components/schemas/Next"}
        default: {$ref: "#/components/responses/Problem"}
  /results.csv:
    get:
      operationId: exportResultsCSV
      summary: All the matching results as CSV, with the fields of a Result as columns
      parameters: [filter, scope, run, x, "y", prices]
      responses:
        "200":
          description: The file.
          content: {text/csv: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}
  /results.jsonl:
    get:
      operationId: exportResultsJSONLines
      summary: All the matching results, a Result on each line
      parameters: [filter, scope, run, x, "y", prices]
      responses:
        "200":
          description: The file.
          content: {application/jsonl: {}}
        default: {$ref: "#/components/responses/Problem"}
  /results.xlsx:
    get:
      operationId: exportResultsXLSX
      summary: All the matching results as an Excel workbook, with typed cells
      description: Rows past the 1,048,576 of a sheet go on to further sheets.
      parameters: [filter, scope, run, x, "y", prices]
      responses:
        "200":
          description: The file.
          content: {application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}}
        default: {$ref: "#/components/responses/Problem"}
  /results.parquet:
    get:
      operationId: exportResultsParquet
      summary: All the matching results as Parquet, with typed columns
      parameters: [filter, scope, run, x, "y", prices]
      responses:
        "200":
          description: The file.
          content: {application/vnd.apache.parquet: {}}
        default: {$ref: "#/components/responses/Problem"}
  /uploads/{id}/withdraw:
    post:
      operationId: withdrawUpload
      summary: Take back an upload
      description: >-
        The results that it added stop counting, and stay on record. Uploading them again brings them back.
        Needs the scope publish, or candidate for an upload of candidate runs.
      security: [{token: []}]
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: How many results, evals, job counts and changelog entries stopped counting.
          content:
            application/json:
              schema:
                type: object
                required: [upload, withdrawn]
                properties:
                  upload: {type: string}
                  withdrawn: {type: integer}
        default: {$ref: "#/components/responses/Problem"}
components:
  parameters:
    scope:
      name: scope
      in: query
      description: The results that stand for the current curves, or every stored one whatever its status.
      schema: {type: string, enum: [current, all], default: current}
    run: {name: run, in: query, description: Gives all the results of this run., schema: {type: string}}
  schemas:
    Result:
      type: object
      description: What is missing is null. Numeric fields that the registry doesn't know follow under their own names.
      additionalProperties: {type: number, nullable: true}
    Receipt:
      type: object
      required: [upload, dry_run, added, unchanged, failed, evals, job_counts, skipped, problems, ignored, runs, series, warnings, link]
      properties:
        upload: {type: string, description: The id by which it can be withdrawn. Empty for a dry run.}
        dry_run: {type: boolean}
        added: {type: integer}
        unchanged: {type: integer}
        failed: {type: integer, description: The failed results among the added.}
        evals: {type: integer, description: The evals among the added and the unchanged.}
        job_counts: {type: integer, description: The job counts among them.}
        skipped: {type: integer}
        changelog: {type: integer, description: The entries of changelogs among the added and the unchanged.}
        problems: {type: array, items: {$ref: "#/components/schemas/FileProblem"}, description: Why rows were skipped.}
        ignored: {type: array, items: {type: string}, description: The files of an archive that hold no results.}
        runs: {type: array, items: {type: string}}
        series:
          type: array
          items:
            allOf:
              - $ref: "#/components/schemas/Series"
              - {type: object, required: [results], properties: {results: {type: integer}}}
        warnings: {type: array, items: {$ref: "#/components/schemas/Warning"}}
        link: {type: string, description: "The page that shows the upload, relative to the server's address. Empty if none does."}
