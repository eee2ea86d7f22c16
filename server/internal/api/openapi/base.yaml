openapi: 3.0.3
info:
  title: Paretoboard
  version: "1"
  description: >-
    Results of LLM inference benchmarks, and their Pareto frontiers. Reading needs no token unless the server is private.
    A parameter that is unknown or malformed is a 400 that names it. Later releases may add fields, and never remove one.
security: [{}, {token: []}]
paths:
  /openapi.json:
    get:
      operationId: getOpenAPI
      summary: This document
      responses:
        "200":
          description: The document.
          content: {application/json: {schema: {type: object}}}
        default: {$ref: "#/components/responses/Problem"}
  # These reports were released under other ids than they would get.
  /accuracy.csv: {get: {operationId: exportAccuracyCSV}}
  /evals.csv: {get: {operationId: exportEvalsCSV}}
  /job-success.csv: {get: {operationId: exportJobSuccessCSV}}
  /job-counts.csv: {get: {operationId: exportJobCountsCSV}}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    as_of:
      name: as_of
      in: query
      description: Counts only the runs up to the end of this day (UTC), or up to this RFC 3339 timestamp.
      schema: {type: string, example: "2026-05-01"}
    x: {name: x, in: query, description: "By default interactivity_median, or interactivity_p90 for agentic.", schema: {$ref: "#/components/schemas/AxisMetric"}}
    "y": {name: "y", in: query, description: By default total_tok_s_per_gpu., schema: {$ref: "#/components/schemas/AxisMetric"}}
    prices:
      name: prices
      in: query
      description: The price book. A parameter such as price.b200=2.10 overrides the $ per GPU-hour of one GPU.
      schema: {type: string, default: neocloud-2026-07}
    after: {name: after, in: query, description: The "next" of the page before., schema: {type: string}}
  responses:
    Problem:
      description: What went wrong, and what to do about it (RFC 9457). A 429 or 503 has a Retry-After header.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Done:
      description: Done.
  schemas:
    AxisMetric: {type: string}
    Next: {type: string, nullable: true, description: "The \"after\" of the next page, or null on the last."}
    Problem:
      type: object
      required: [title, status, detail]
      properties:
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        problems: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/FileProblem"}}
        missing: {type: array, items: {type: string}, description: The upload parameters that would supply what rows lack.}
    FileProblem:
      type: object
      required: [file, row, field, message]
      properties:
        file: {type: string}
        row: {type: integer, description: "Counts from 1, and is 0 for a problem of the whole file."}
        line: {type: integer, description: "Counts from 1. Only a file with no rows, such as a plan, has it."}
        field: {type: string}
        message: {type: string}
    Warning:
      type: object
      required: [code, message]
      properties:
        code: {type: string}
        message: {type: string}
