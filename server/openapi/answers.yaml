paths:
  /ranking:
    get:
      operationId: getRanking
      summary: What each series costs at a target interactivity
      description: >-
        Series are ranked within each model and workload: cheapest first, then those with no price, then the unreachable.
      parameters: [filter, interactivity, max_ttft_s, demand, demand_unit, prices]
      responses:
        "200":
          description: Every matching series, with a number or the reason why it has none.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Terms"
                  - type: object
                    required: [max_ttft_s, demand, demand_unit, series]
                    properties:
                      max_ttft_s: {type: number, nullable: true}
                      demand: {type: number, nullable: true}
                      demand_unit: {type: string, nullable: true}
                      series: {type: array, items: {$ref: "#/components/schemas/RankingEntry"}}
        default: {$ref: "#/components/responses/Problem"}
  /ranking.csv:
    get:
      operationId: exportRanking
      summary: The ranking, with a row for each series
      parameters: [filter, interactivity, max_ttft_s, demand, demand_unit, prices]
      responses:
        "200": {$ref: "#/components/responses/FlatAnswer"}
        default: {$ref: "#/components/responses/Problem"}
  /history:
    get:
      operationId: getHistory
      summary: Each series at a target interactivity, after each of its published runs
      description: One price book serves all dates.
      parameters: [filter, interactivity, prices]
      responses:
        "200":
          description: The matching series.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Terms"
                  - type: object
                    required: [series]
                    properties:
                      series: {type: array, items: {$ref: "#/components/schemas/History"}}
        default: {$ref: "#/components/responses/Problem"}
  /history.csv:
    get:
      operationId: exportHistory
      summary: The history, with a row for each step
      parameters: [filter, interactivity, prices]
      responses:
        "200": {$ref: "#/components/responses/FlatAnswer"}
        default: {$ref: "#/components/responses/Problem"}
  /models:
    get:
      operationId: listModels
      summary: The models that have published results, with the leader of each workload
      parameters: [filter, interactivity, prices]
      responses:
        "200":
          description: The models, deprecated or not, in the order of their keys.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Terms"
                  - type: object
                    required: [models]
                    properties:
                      models: {type: array, items: {$ref: "#/components/schemas/ModelOverview"}}
        default: {$ref: "#/components/responses/Problem"}
  /models.csv:
    get:
      operationId: exportModels
      summary: The overview, with a row for each model and workload
      parameters: [filter, interactivity, prices]
      responses:
        "200": {$ref: "#/components/responses/FlatAnswer"}
        default: {$ref: "#/components/responses/Problem"}
components:
  parameters:
    interactivity:
      name: interactivity
      in: query
      description: The target, in tokens/s per user. It is the median, or p90 for the workload agentic.
      schema: {type: number, default: 50, minimum: 0, exclusiveMinimum: true}
    max_ttft_s:
      name: max_ttft_s
      in: query
      description: Drops the points whose p99 TTFT is over this or unknown, before the frontier is taken.
      schema: {type: number, minimum: 0, exclusiveMinimum: true}
    demand:
      name: demand
      in: query
      description: A load, in demand_unit, to size a fleet for.
      schema: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 10000000000}
    demand_unit:
      name: demand_unit
      in: query
      description: Input plus output tokens a second, output tokens a second, or requests in flight at once.
      schema: {type: string, enum: [total_tok_s, output_tok_s, concurrency], default: total_tok_s}
  responses:
    FlatAnswer:
      description: The fields of the JSON reply as columns. Those of a nested object have its name as a prefix.
      content: {text/csv: {schema: {type: string}}}
  schemas:
    Terms:
      type: object
      required: [interactivity, as_of, synthetic, price_book]
      properties:
        interactivity: {type: number}
        as_of: {type: string, format: date-time, nullable: true}
        synthetic: {type: boolean}
        price_book: {type: string}
    PricedSeries:
      allOf:
        - $ref: "#/components/schemas/Series"
        - type: object
          required: [interactivity_metric, price_book, usd_per_gpu_hour, kw_per_gpu, deprecated_on]
          properties:
            interactivity_metric: {type: string, description: The metric that the target refers to.}
            price_book: {type: string, nullable: true, description: "The book, or override, or null for hardware with no price."}
            usd_per_gpu_hour: {type: number, nullable: true}
            kw_per_gpu: {type: number, nullable: true}
            deprecated_on: {$ref: "#/components/schemas/DeprecatedOn"}
    Estimate:
      type: object
      required: [run, date, basis, reason, usd_per_m_total_tokens, total_tok_s_per_gpu, total_tok_s_per_mw, top_interactivity, narrowed]
      properties:
        run: {type: string, description: The run that made the curve.}
        date: {type: string, format: date-time}
        basis: {type: string, enum: [measured, interpolated, unreachable]}
        reason:
          type: string
          nullable: true
          enum: [too_slow, over_ttft_cap, no_ttft, no_metrics, no_price, null]
          description: Why there is no throughput or no cost. no_metrics means that no point has both TPOT and total throughput.
        usd_per_m_total_tokens: {type: number, nullable: true}
        total_tok_s_per_gpu: {type: number, nullable: true}
        total_tok_s_per_mw: {type: number, nullable: true}
        top_interactivity: {type: number, nullable: true, description: That of the fastest point that counts.}
        narrowed: {type: boolean, description: Whether the run covers much less than the curve before it.}
    RankingEntry:
      allOf:
        - $ref: "#/components/schemas/PricedSeries"
        - $ref: "#/components/schemas/Estimate"
        - type: object
          required: [rank, cost_over_leader, break_even_usd_per_gpu_hour, points, points_over_ttft_cap, points_without_ttft,
            points_without_metrics, fleet_replicas, fleet_gpus, fleet_utilization, fleet_usd_per_hour, best_measured]
          properties:
            rank: {type: integer, nullable: true, description: "By cost, within the model and workload. 1 is the leader."}
            cost_over_leader: {type: number, nullable: true, description: 0.25 is a quarter dearer than the leader.}
            break_even_usd_per_gpu_hour: {type: number, nullable: true, description: The price at which it would tie with the leader.}
            points: {type: integer, description: "All the points of the curve, with those that the next three count as left out."}
            points_over_ttft_cap: {type: integer}
            points_without_ttft: {type: integer}
            points_without_metrics: {type: integer}
            fleet_replicas: {type: integer, nullable: true, description: The whole copies of best_measured that serve the demand.}
            fleet_gpus: {type: integer, nullable: true}
            fleet_utilization: {type: number, nullable: true, description: The demand as a share of what they can serve.}
            fleet_usd_per_hour: {type: number, nullable: true}
            accuracy_task: {type: string, nullable: true, description: "Of the series' tasks in /accuracy, a flagged one, or else the commonest."}
            accuracy_score: {type: number, nullable: true}
            accuracy_score_se: {type: number, nullable: true}
            accuracy_low: {type: boolean, nullable: true}
            best_measured: {$ref: "#/components/schemas/BestMeasured"}
    BestMeasured:
      type: object
      nullable: true
      description: The measured point of the highest throughput that meets the target and the cap.
      required: [id, run, layout, gpus, concurrency, interactivity, total_tok_s_per_gpu, usd_per_m_total_tokens]
      properties:
        id: {type: integer}
        run: {type: string}
        layout: {type: string}
        gpus: {type: integer}
        concurrency: {type: integer, nullable: true}
        request_rate: {type: number, nullable: true}
        kv_offload: {type: string, nullable: true}
        image: {type: string, nullable: true}
        interactivity: {type: number}
        ttft_p99_s: {type: number, nullable: true}
        total_tok_s_per_gpu: {type: number}
        output_tok_s_per_gpu: {type: number, nullable: true}
        usd_per_m_total_tokens: {type: number, nullable: true}
        usd_per_m_output_tokens: {type: number, nullable: true}
    History:
      allOf:
        - $ref: "#/components/schemas/PricedSeries"
        - type: object
          required: [gain, steps]
          properties:
            gain: {type: number, nullable: true, description: "The latest throughput over the first that reached the target, minus 1."}
            steps: {type: array, items: {$ref: "#/components/schemas/HistoryStep"}, description: Oldest first.}
    HistoryStep:
      allOf:
        - $ref: "#/components/schemas/Estimate"
        - type: object
          required: [image, image_changed]
          properties:
            image: {type: string, nullable: true, description: "Where the curve mixes images, they are separated by spaces."}
            image_changed: {type: boolean}
    Lifecycle:
      type: object
      required: [series, last_run, last_date, deprecated_on, deprecation_reason, successor]
      properties:
        series: {type: integer}
        last_run: {type: string}
        last_date: {type: string, format: date-time}
        deprecated_on: {$ref: "#/components/schemas/DeprecatedOn"}
        deprecation_reason: {type: string, nullable: true}
        successor: {type: string, nullable: true}
    ModelOverview:
      allOf:
        - $ref: "#/components/schemas/Lifecycle"
        - type: object
          required: [model, name, workloads]
          properties:
            model: {type: string}
            name: {type: string}
            workloads: {type: array, items: {$ref: "#/components/schemas/WorkloadOverview"}}
    WorkloadOverview:
      allOf:
        - $ref: "#/components/schemas/Lifecycle"
        - type: object
          required: [workload, series_reaching, leader]
          properties:
            workload: {type: string}
            series_reaching: {type: integer, description: The series that reach the target.}
            leader:
              nullable: true
              description: The cheapest series, or the one of the highest throughput where none has a price. Null where none reaches the target.
              type: object
              allOf: [{$ref: "#/components/schemas/PricedSeries"}, {$ref: "#/components/schemas/Estimate"}]
