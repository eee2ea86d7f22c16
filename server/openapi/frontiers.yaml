paths:
  /frontiers:
    get:
      operationId: getFrontiers
      summary: The current curve of each matching series, on two axes
      parameters: [filter, x, "y", prices]
      responses:
        "200":
          description: Every point that has both metrics.
          content:
            application/json:
              schema:
                type: object
                required: [price_book, synthetic, series]
                properties:
                  price_book: {type: string}
                  synthetic: {type: boolean}
                  series: {type: array, items: {$ref: "#/components/schemas/Curve"}}
        default: {$ref: "#/components/responses/Problem"}
  /metrics:
    get:
      operationId: listMetrics
      summary: The registry of metrics
      responses:
        "200":
          description: The metrics.
          content:
            application/json:
              schema:
                type: object
                required: [metrics]
                properties:
                  metrics: {type: array, items: {$ref: "#/components/schemas/Metric"}}
        default: {$ref: "#/components/responses/Problem"}
components:
  schemas:
    Curve:
      allOf:
        - $ref: "#/components/schemas/Series"
        - type: object
          required: [run, date, x_metric, y_metric, images, narrowed, deprecated_on, unplaced, points]
          properties:
            run: {type: string}
            date: {type: string, format: date-time}
            x_metric: {type: string}
            y_metric: {type: string}
            images: {type: array, items: {type: string}, description: More than one means that the curve mixes images.}
            narrowed: {type: boolean, description: Whether the run narrowed the curve before it.}
            deprecated_on: {$ref: "#/components/schemas/DeprecatedOn"}
            unplaced: {type: integer, description: The points that are left out for lack of a metric.}
            points: {type: array, items: {$ref: "#/components/schemas/CurvePoint"}}
    CurvePoint:
      type: object
      required: [id, x, "y", frontier, layout, gpus, concurrency, request_rate, kv_offload, image, run, repeats, y_min, y_max]
      properties:
        id: {type: integer}
        x: {type: number}
        "y": {type: number}
        frontier: {type: boolean}
        layout: {type: string}
        gpus: {type: integer}
        concurrency: {type: integer, nullable: true}
        request_rate: {type: number, nullable: true}
        kv_offload: {type: string, nullable: true}
        image: {type: string, nullable: true}
        run: {type: string}
        repeats: {type: integer, description: "The point's measurements, whose y runs from y_min to y_max."}
        y_min: {type: number}
        y_max: {type: number}
    Metric:
      type: object
      required: [name, label, group, unit, better, axis]
      properties:
        name: {type: string}
        label: {type: string}
        group: {type: string}
        unit: {type: string}
        better: {type: string, enum: [higher, lower, neither]}
        axis: {type: string, enum: [x, "y", none], description: Where the chart page offers it.}
