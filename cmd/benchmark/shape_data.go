package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// Synthetic data in shapes other than that of the main databases, as CSV files to upload.

const (
	sweepHeader = "run,date,model,workload,hardware,framework,precision,variant,tp,concurrency,total_tok_s_per_gpu,tpot_median_s,flags"
	// shapeView picks the model and workload that all shapes have.
	shapeView = "model=synthetic&workload=8k1k"
)

var (
	gpus       = strings.Fields("h100 h200 b200 b300 gb200 gb300 mi300x mi325x mi355x")
	firstNight = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
)

func night(n int) string { return firstNight.AddDate(0, 0, n).Format(time.DateOnly) }

// sweep is some series of one run.
type sweep struct {
	run, date      string
	series, points int
	// speed scales every throughput, and tail ends every row.
	speed       float64
	flags, tail string
}

func (s sweep) write(w io.Writer) {
	for i := range s.series {
		for point := range s.points {
			concurrency := 4 << (point % 6)
			tp := 8 >> (point / 6)
			tpot := (0.004 + 0.0002*float64(concurrency)*float64(8/tp)) * (1 + float64(i%97)/100) / s.speed
			fmt.Fprintf(w, "%s,%s,synthetic,8k1k,%s,vllm,fp8,v%d,%d,%d,%g,%g,%s%s\n",
				s.run, s.date, gpus[i%len(gpus)], i/len(gpus), tp, concurrency, 9*float64(concurrency)/tpot/float64(tp), tpot, s.flags, s.tail)
		}
	}
}

func csvOf(header string, write func(io.Writer)) []byte {
	body := bytes.NewBufferString(header + "\n")
	write(body)
	return body.Bytes()
}

func (p *process) post(ctx context.Context, path string, body []byte) (int64, error) {
	return p.do(ctx, http.MethodPost, path, http.Header{"Authorization": {"Bearer " + adminToken}}, bytes.NewReader(body), io.Discard)
}

func (p *process) uploadAll(ctx context.Context, files ...[]byte) error {
	for _, file := range files {
		if _, err := p.post(ctx, "/api/v1/results", file); err != nil {
			return err
		}
	}
	return nil
}

const (
	evalsHeader     = "run,date,model,hardware,framework,precision,variant,task,score,questions"
	evaluatedSeries = 90
)

// writeEvals writes the evals of night n: each series on two tasks.
func writeEvals(w io.Writer, run string, n int) {
	for i := range 2 * evaluatedSeries {
		fmt.Fprintf(w, "%s,%s,synthetic,%s,vllm,fp8,v%d,task-%d,%g,1319\n",
			run, night(n), gpus[i/2%len(gpus)], i/2/len(gpus), i%2, 0.95+float64((i+n)%5)/1000)
	}
}

// nightlyEvals has 180 evals a night, and the results of the last two nights. The last run is "latest".
func nightlyEvals(evals int) (files [][]byte) {
	const nightsAtOnce = 110
	nights := evals / (2 * evaluatedSeries)
	run := func(n int) string {
		if n == nights-1 {
			return "latest"
		}
		return fmt.Sprint("night-", n)
	}
	for first := 0; first < nights; first += nightsAtOnce {
		files = append(files, csvOf(evalsHeader, func(w io.Writer) {
			for n := first; n < min(first+nightsAtOnce, nights); n++ {
				writeEvals(w, run(n), n)
			}
		}))
	}
	for n := nights - 2; n < nights; n++ {
		files = append(files, csvOf(sweepHeader, sweep{run: run(n), date: night(n), series: evaluatedSeries, points: 6, speed: 1}.write))
	}
	return files
}

// manySeries has two runs of so many series, of which the second, "latest", is slower.
func manySeries(series int) [][]byte {
	return [][]byte{
		csvOf(sweepHeader, sweep{run: "first", date: night(0), series: series, points: 3, speed: 1}.write),
		csvOf(sweepHeader, sweep{run: "latest", date: night(1), series: series, points: 3, speed: 0.9}.write),
	}
}

// dayRuns has a day run of two series on so many days. A flag changes weekly, so each week adds points to the curves.
func dayRuns(days int) [][]byte {
	return [][]byte{csvOf(sweepHeader, func(w io.Writer) {
		for n := 1; n <= days; n++ {
			sweep{date: night(n), series: 2, points: 12, speed: 1 + float64(n/7)/1000, flags: fmt.Sprint("--week ", n/7)}.write(w)
		}
	})}
}

// hourlyRuns has so many runs of nine series. One run in a hundred is slower.
func hourlyRuns(runs int) (files [][]byte) {
	const runsAtOnce = 1100
	for first := 0; first < runs; first += runsAtOnce {
		files = append(files, csvOf(sweepHeader, func(w io.Writer) {
			for n := first; n < min(first+runsAtOnce, runs); n++ {
				date := firstNight.Add(time.Duration(n) * time.Hour).Format(time.RFC3339)
				sweep{run: fmt.Sprint(n), date: date, series: len(gpus), points: 6, speed: 1 - float64(n%100/99)/10 + float64(n%7)/1000}.write(w)
			}
		}))
	}
	return files
}

// extraNumbers has a chart's worth of results, each with so many numbers that the registry doesn't know.
func extraNumbers(count int) [][]byte {
	var header, tail strings.Builder
	for i := range count {
		fmt.Fprintf(&header, ",counter_%d", i)
		fmt.Fprintf(&tail, ",%d.25", i)
	}
	return [][]byte{csvOf(sweepHeader+header.String(), sweep{run: "latest", date: night(0), series: 30, points: 12, speed: 1, tail: tail.String()}.write)}
}

// longFlags has so many rows, each with 2,300 flags that no other row has.
func longFlags(rows int) []byte {
	var flags strings.Builder
	for i := range 2300 {
		fmt.Fprintf(&flags, " --f%d 1", i)
	}
	return csvOf(sweepHeader, func(w io.Writer) {
		for n := range rows {
			sweep{run: "latest", date: night(0), series: 1, points: 1, speed: 1, flags: fmt.Sprint("--row ", n, flags.String())}.write(w)
		}
	})
}
