paths:
  /coverage:
    get:
      operationId: getCoverage
      summary: The planned and the measured points of each series, with advice
      parameters: [filter]
      responses:
        "200":
          description: Every matching series that is planned or has a result.
          content:
            application/json:
              schema:
                type: object
                required: [series, synthetic]
                properties:
                  series: {type: array, items: {$ref: "#/components/schemas/CoverageSeries"}}
                  synthetic: {type: boolean}
        default: {$ref: "#/components/responses/Problem"}
  /coverage.csv:
    get:
      operationId: exportCoverage
      summary: The same points, a row each, after the fields of their series
      parameters: [filter]
      responses:
        "200":
          description: The table.
          content: {text/csv: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}
  /coverage/backtest:
    get:
      operationId: backtestAdvice
      summary: What later runs would have lost, had the advice to drop points always been taken
      description: A trial is the advice after one run, and one of the next five runs that measured a dropped point again.
      parameters: [filter]
      responses:
        "200":
          description: The totals over the matching series.
          content:
            application/json:
              schema:
                type: object
                required: [series, curves, advised, trials, points, dropped, returned, harmed, mean_loss, worst_loss, shortened, synthetic]
                properties:
                  series: {type: integer}
                  curves: {type: integer}
                  advised: {type: integer, description: The points that it was ever advised to drop.}
                  trials: {type: integer}
                  points: {type: integer, description: The points of the trials' curves.}
                  dropped: {type: integer, description: Those that would not have been measured.}
                  returned: {type: integer, description: The dropped points that were on the later frontier.}
                  harmed: {type: integer, description: The trials that had one.}
                  mean_loss: {type: number, description: The share of throughput lost over the interactivity still covered.}
                  worst_loss: {type: number}
                  shortened: {type: integer, description: The trials that lost over a tenth of their top interactivity or peak throughput.}
                  synthetic: {type: boolean}
        default: {$ref: "#/components/responses/Problem"}
components:
  schemas:
    CoverageSeries:
      allOf:
        - {$ref: "#/components/schemas/Series"}
        - type: object
          required: [run, date, recipes, planned, lacking, points, advice, lines]
          properties:
            run: {type: string, nullable: true, description: The run of the current curve.}
            date: {type: string, format: date-time, nullable: true}
            recipes: {type: array, items: {type: string}, description: The keys of the recipes that plan the series.}
            planned: {type: integer}
            lacking: {type: integer, description: The planned points that are missing or failed.}
            points: {type: array, items: {$ref: "#/components/schemas/CoveragePoint"}}
            advice: {type: array, items: {$ref: "#/components/schemas/Advice"}}
            lines: {type: array, items: {type: string}, description: "The entries of the search space that the advice changes, as YAML."}
    CoveragePoint:
      type: object
      description: It also has the fields of its layout, under the names that a result has them.
      required: [layout, concurrency, request_rate, kv_offload, state, planned, recipe, on_frontier, result, interactivity, total_tok_s_per_gpu, below_frontier]
      properties:
        layout: {type: string}
        concurrency: {type: integer, nullable: true}
        request_rate: {type: number, nullable: true}
        kv_offload: {type: string, nullable: true}
        state: {type: string, enum: [frontier, dominated, unplaced, unplanned, failed, missing]}
        planned: {type: boolean}
        recipe: {type: string, nullable: true}
        on_frontier: {type: boolean}
        result: {type: integer, nullable: true, description: The id of its result.}
        interactivity: {type: number, nullable: true, description: "interactivity_median, or interactivity_p90 for agentic."}
        total_tok_s_per_gpu: {type: number, nullable: true}
        below_frontier: {type: number, nullable: true, description: The share of the frontier's throughput that it falls short by.}
    Advice:
      type: object
      required: [kind, layout, kv_offload, concurrency, reason]
      properties:
        kind: {type: string, enum: [drop, gap, extend]}
        layout: {type: string}
        kv_offload: {type: string, nullable: true}
        concurrency: {type: integer}
        reason: {type: string}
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
