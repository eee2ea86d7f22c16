paths:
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
