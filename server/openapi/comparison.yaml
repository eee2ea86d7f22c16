paths:
  /runs/{id}/comparison:
    get:
      operationId: compareRun
      summary: Whether a run moved each frontier, and why
      description: >-
        The default base is the curve that the run replaced, or for a candidate the current one. With as_of, it is the curve at that date.
      parameters: [run_id, filter, base, threshold]
      responses:
        "200": {$ref: "#/components/responses/Comparison"}
        default: {$ref: "#/components/responses/Problem"}
  /runs/{id}/comparison.md:
    get:
      operationId: compareRunAsMarkdown
      summary: The same as a comment for a pull request
      parameters: [run_id, filter, base, threshold]
      responses:
        "200": {$ref: "#/components/responses/ComparisonMarkdown"}
        default: {$ref: "#/components/responses/Problem"}
  /comparison:
    get:
      operationId: compareDates
      summary: How each frontier moved between two dates
      parameters: [compare_from, compare_to, filter, threshold]
      responses:
        "200": {$ref: "#/components/responses/Comparison"}
        default: {$ref: "#/components/responses/Problem"}
  /comparison.md:
    get:
      operationId: compareDatesAsMarkdown
      summary: The same as Markdown
      parameters: [compare_from, compare_to, filter, threshold]
      responses:
        "200": {$ref: "#/components/responses/ComparisonMarkdown"}
        default: {$ref: "#/components/responses/Problem"}
components:
  parameters:
    base: {name: base, in: query, description: The run to compare with., schema: {type: string}}
    threshold: {name: threshold, in: query, description: The change that counts., schema: {type: number, minimum: 0, maximum: 1, exclusiveMaximum: true, default: 0.05}}
    compare_from: {name: from, in: query, required: true, description: "The earlier date, read as as_of is.", schema: {type: string, example: "2026-05-01"}}
    compare_to: {name: to, in: query, description: "The later date, by default the present.", schema: {type: string}}
  responses:
    Comparison:
      description: The series, worst first.
      content: {application/json: {schema: {$ref: "#/components/schemas/Comparison"}}}
    ComparisonMarkdown:
      description: GitHub's Markdown, of at most 65,536 characters.
      content: {text/markdown: {}}
  schemas:
    Change: {type: number, nullable: true, description: "Head over base, minus 1."}
    Bounds: {type: array, nullable: true, minItems: 2, maxItems: 2, items: {type: number}}
    Comparison:
      type: object
      required: [run, base, from, to, threshold, synthetic, url, verdicts, untouched, series, evals, low_accuracy]
      properties:
        evals: {type: integer, description: The evals that stand for the head.}
        low_accuracy: {type: array, items: {$ref: "#/components/schemas/AccuracyChange"}, description: "The flagged series, with results or without."}
        run: {nullable: true, allOf: [{$ref: "#/components/schemas/Run"}]}
        base: {type: string, nullable: true}
        from: {type: string, format: date-time, nullable: true}
        to: {type: string, format: date-time, nullable: true}
        threshold: {type: number}
        synthetic: {type: boolean}
        url: {type: string, description: The comparison's page.}
        verdicts: {$ref: "#/components/schemas/Tally"}
        untouched: {type: integer, description: "The series that are left out, as they have the same curve at both dates."}
        series: {type: array, items: {$ref: "#/components/schemas/SeriesComparison"}}
    SeriesComparison:
      allOf:
        - $ref: "#/components/schemas/Series"
        - type: object
          required: [run, base_run, verdict, change, thirds, range, narrowed, all_failed, backdated, x_metric, base, head, targets, recipe,
            unrecorded, points, failed_jobs, accuracy]
          properties:
            run: {type: string}
            base_run: {type: string, nullable: true}
            verdict: {type: string, enum: [regressed, mixed, incomparable, improved, new, unchanged]}
            change: {$ref: "#/components/schemas/Change"}
            thirds: {type: array, nullable: true, minItems: 3, maxItems: 3, items: {type: number}, description: Slowest first.}
            range: {$ref: "#/components/schemas/Bounds"}
            narrowed: {type: boolean}
            accuracy: {nullable: true, allOf: [{$ref: "#/components/schemas/AccuracyChange"}]}
            all_failed: {type: boolean, description: "No job succeeded. The verdict is incomparable, and narrowed is true if there is a base."}
            backdated: {type: boolean, description: "The candidate is dated before the current curve, which publishing it won't replace."}
            x_metric: {type: string, description: The metric that interactivity means here.}
            base: {$ref: "#/components/schemas/Reach"}
            head: {$ref: "#/components/schemas/Reach"}
            targets:
              type: array
              items:
                type: object
                required: [interactivity, base, head, change]
                properties:
                  interactivity: {type: number}
                  base: {$ref: "#/components/schemas/TargetReading"}
                  head: {$ref: "#/components/schemas/TargetReading"}
                  change: {$ref: "#/components/schemas/Change"}
            recipe: {type: array, items: {$ref: "#/components/schemas/RecipeDifference"}}
            unrecorded: {type: string, enum: ["", base, head], description: "The side that has no flags or variables on record, if the other has."}
            points: {type: array, items: {$ref: "#/components/schemas/PointChange"}}
            failed_jobs:
              type: array
              items:
                allOf:
                  - $ref: "#/components/schemas/Place"
                  - type: object
                    required: [id, attempt, recovered]
                    properties:
                      id: {type: integer}
                      attempt: {type: integer}
                      recovered: {type: boolean, description: The run has a successful result at this point too.}
    Reach:
      type: object
      nullable: true
      required: [points, low_interactivity, top_interactivity, peak_throughput]
      properties:
        points: {type: integer}
        low_interactivity: {type: number}
        top_interactivity: {type: number}
        peak_throughput: {type: number}
    TargetReading:
      type: object
      required: [basis, total_tok_s_per_gpu, unproven]
      properties:
        basis: {type: string, enum: [measured, interpolated, unreachable]}
        total_tok_s_per_gpu: {type: number, nullable: true}
        unproven: {type: boolean, description: The estimate is over twice what any point gave at the target.}
    RecipeDifference:
      type: object
      required: [part, name, change, base, head]
      properties:
        part: {type: string, enum: [image, checkpoint, program, flag, env]}
        name: {type: string}
        change: {type: string, enum: [added, removed, changed]}
        base: {$ref: "#/components/schemas/SettingUsage"}
        head: {$ref: "#/components/schemas/SettingUsage"}
    SettingUsage:
      type: object
      required: [values, partial]
      properties:
        values: {type: array, items: {type: string}, description: The values across the curve's points. A switch has the empty one.}
        partial: {type: boolean, description: Only some of the points have the setting.}
    Place:
      type: object
      required: [layout, gpus, concurrency, request_rate, kv_offload]
      properties:
        layout: {type: string}
        gpus: {type: integer}
        concurrency: {type: integer, nullable: true}
        request_rate: {type: number, nullable: true}
        kv_offload: {type: string, nullable: true}
    PointChange:
      allOf:
        - $ref: "#/components/schemas/Place"
        - type: object
          required: [sweep, frontier, base, head, interactivity_change, throughput_change]
          properties:
            sweep: {type: string, enum: [added, dropped, kept, inherited]}
            frontier: {type: string, enum: [entered, left, stayed, "off"]}
            base: {$ref: "#/components/schemas/Measurement"}
            head: {$ref: "#/components/schemas/Measurement"}
            interactivity_change: {$ref: "#/components/schemas/Change"}
            throughput_change: {$ref: "#/components/schemas/Change"}
    Measurement:
      type: object
      nullable: true
      required: [id, interactivity, total_tok_s_per_gpu, repeats, spread]
      properties:
        id: {type: integer}
        interactivity: {type: number, nullable: true}
        total_tok_s_per_gpu: {type: number, nullable: true}
        repeats: {type: integer}
        spread: {$ref: "#/components/schemas/Bounds"}
