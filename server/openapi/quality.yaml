paths:
  /accuracy:
    get:
      operationId: getAccuracy
      summary: Each series' accuracy on each task, in its latest published run
      description: Evals have no workload, so that part of the filter changes nothing. No filter but as_of changes a flag.
      parameters: [filter, evalRun]
      responses:
        "200":
          description: By model, task and series.
          content:
            application/json:
              schema:
                type: object
                required: [series]
                properties:
                  series: {type: array, items: {$ref: "#/components/schemas/Accuracy"}}
        default: {$ref: "#/components/responses/Problem"}
  /accuracy.csv:
    get:
      operationId: exportAccuracyCSV
      summary: The same as CSV
      parameters: [filter, evalRun]
      responses:
        "200": {$ref: "#/components/responses/QualityCSV"}
        default: {$ref: "#/components/responses/Problem"}
  /evals:
    get:
      operationId: listEvals
      summary: Evals, by series, task and date
      parameters: [filter, evalScope, evalRun]
      responses:
        "200":
          description: The evals.
          content:
            application/json:
              schema:
                type: object
                required: [evals]
                properties:
                  evals: {type: array, items: {$ref: "#/components/schemas/Eval"}}
        default: {$ref: "#/components/responses/Problem"}
  /evals.csv:
    get:
      operationId: exportEvalsCSV
      summary: The same as CSV, which can be uploaded again
      parameters: [filter, evalScope, evalRun]
      responses:
        "200": {$ref: "#/components/responses/QualityCSV"}
        default: {$ref: "#/components/responses/Problem"}
  /job-success:
    get:
      operationId: getJobSuccess
      summary: Job counts added up by hardware and period
      parameters: [hardware, as_of, period]
      responses:
        "200":
          description: The periods in which any job ran, by hardware and then oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [job_success]
                properties:
                  job_success: {type: array, items: {$ref: "#/components/schemas/JobSuccess"}}
        default: {$ref: "#/components/responses/Problem"}
  /job-success.csv:
    get:
      operationId: exportJobSuccessCSV
      summary: The same as CSV
      parameters: [hardware, as_of, period]
      responses:
        "200": {$ref: "#/components/responses/QualityCSV"}
        default: {$ref: "#/components/responses/Problem"}
  /job-counts:
    get:
      operationId: listJobCounts
      summary: Job counts as they were uploaded, oldest first
      parameters: [hardware, as_of]
      responses:
        "200":
          description: The counts.
          content:
            application/json:
              schema:
                type: object
                required: [job_counts]
                properties:
                  job_counts: {type: array, items: {$ref: "#/components/schemas/JobCount"}}
        default: {$ref: "#/components/responses/Problem"}
  /job-counts.csv:
    get:
      operationId: exportJobCountsCSV
      summary: The same as CSV, which can be uploaded again
      parameters: [hardware, as_of]
      responses:
        "200": {$ref: "#/components/responses/QualityCSV"}
        default: {$ref: "#/components/responses/Problem"}
components:
  parameters:
    evalRun: {name: run, in: query, description: "Only what this run measured, whatever its status.", schema: {type: string}}
    evalScope:
      name: scope
      in: query
      description: With all, candidate and retracted runs and superseded attempts are listed too. Withdrawn evals never are.
      schema: {type: string, enum: [published, all], default: published}
    period: {name: period, in: query, description: "In UTC. A week starts on Monday.", schema: {type: string, enum: [day, week, month], default: week}}
  responses:
    QualityCSV:
      description: The file.
      content: {text/csv: {schema: {type: string}}}
  schemas:
    Scored:
      type: object
      required: [model, hardware, framework, precision, spec, disagg, variant, task, score, score_se, run, date, synthetic]
      properties:
        model: {type: string}
        hardware: {type: string}
        framework: {type: string}
        precision: {type: string}
        spec: {type: string}
        disagg: {type: boolean}
        variant: {type: string}
        task: {type: string}
        score: {type: number, minimum: 0, maximum: 1, description: The share of right answers.}
        score_se: {type: number, nullable: true, description: Its standard error.}
        run: {type: string}
        date: {type: string, format: date-time}
        synthetic: {type: boolean}
    Accuracy:
      allOf:
        - $ref: "#/components/schemas/Scored"
        - type: object
          required: [low, evals, lowest_score, lowest_score_se, lowest_layout, lowest_concurrency, peers, typical_score, margin]
          properties:
            low: {type: boolean, nullable: true, description: "Whether lowest_score is more than margin below typical_score. Null where that can't be tested."}
            evals: {type: integer, description: The evals of which score is the mean.}
            lowest_score: {type: number}
            lowest_score_se: {type: number, nullable: true}
            lowest_layout: {type: string, nullable: true}
            lowest_concurrency: {type: integer, nullable: true}
            peers: {type: integer, description: The model's other series with this task.}
            typical_score: {type: number, nullable: true, description: The median of their scores.}
            margin: {type: number, nullable: true}
    AccuracyChange:
      description: What the head of a comparison scored. Its workload is empty.
      allOf:
        - $ref: "#/components/schemas/Series"
        - type: object
          required: [task, score, score_se, base_score, low, finding]
          properties:
            task: {type: string}
            score: {type: number}
            score_se: {type: number, nullable: true}
            base_score: {type: number, nullable: true}
            low: {type: boolean, nullable: true}
            finding: {type: string, description: "How it stands against the model's other series, in words."}
    Eval:
      description: It has the fields of a Result's layout too.
      allOf:
        - $ref: "#/components/schemas/Scored"
        - type: object
          required: [attempt, status, run_url, retraction_reason, flexible_score, flexible_score_se, questions, concurrency, layout]
          properties:
            attempt: {type: integer}
            status: {type: string, enum: [published, candidate, retracted]}
            run_url: {type: string, nullable: true}
            retraction_reason: {type: string, nullable: true}
            retracted_from: {type: string, nullable: true}
            flexible_score: {type: number, nullable: true, description: The score under a lenient reading of the answers.}
            flexible_score_se: {type: number, nullable: true}
            questions: {type: integer, nullable: true}
            concurrency: {type: integer, nullable: true}
            layout: {type: string, nullable: true}
    JobCount:
      type: object
      required: [hardware, date, n_success, total, synthetic]
      properties:
        hardware: {type: string}
        date: {type: string, format: date-time}
        n_success: {type: integer}
        total: {type: integer}
        synthetic: {type: boolean}
    JobSuccess:
      type: object
      required: [hardware, period, start, n_success, total, success_rate, synthetic]
      properties:
        hardware: {type: string}
        period: {type: string, enum: [day, week, month]}
        start: {type: string, format: date}
        n_success: {type: integer}
        total: {type: integer}
        success_rate: {type: number, minimum: 0, maximum: 1}
        synthetic: {type: boolean}
