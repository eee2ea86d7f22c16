#!/bin/bash
# Makes the test data of a release: a backup of a small database of synthetic results, and that release's replies and CSV headers from it.
#
#   git worktree add /tmp/release a3ba2ee && (cd /tmp/release && go build ./cmd/paretoboard)
#   ./record.sh /tmp/release/paretoboard schema6
set -euo pipefail
release=$1 out=$2 data=$(mktemp -d)
chmod 755 "$data"
export PARETOBOARD_SERVER=http://127.0.0.1:18606 PARETOBOARD_TOKEN=synthetic-admin-token-0123456789abcdef
PARETOBOARD_ADMIN_TOKEN=$PARETOBOARD_TOKEN "$release" serve --listen 127.0.0.1:18606 --data-dir "$data/db" --log-level warn &
trap 'kill $!; wait; rm -r "$data"' EXIT

api() { curl -fsS --retry 20 --retry-connrefused -H "Authorization: Bearer $PARETOBOARD_TOKEN" "$PARETOBOARD_SERVER/api/v1/$1" "${@:2}"; echo; }
post() { api "$1" --data-binary "${2:-}" -H "Content-Type: ${3:-application/json}" >/dev/null; }
names='model=synthetic-70b&hardware=b200&precision=fp8'
# sweep PARAMETERS THROUGHPUT CONCURRENCY...
sweep() {
	local rows=concurrency,total_tok_s_per_gpu,tpot_median_s,ttft_p99_s,cache_hits
	for c in "${@:3}"; do rows+=$'\n'"$c,$(($2 * c)),0.0$((10 + c)),1.5,7"; done
	post "results?$names&workload=1k1k&$1" "$rows" text/csv
}

sweep 'framework=vllm&tp=4&run=1&date=2026-01-01&commit=c0ffee&note=Synthetic&image=example/serve:1' 100 4 8 16 32
sweep 'framework=vllm&tp=4&run=1&attempt=2&image=example/serve:1' 100 4
sweep 'framework=vllm&tp=4&run=1&image=example/serve:1' 101 8
sweep 'framework=vlm&tp=8&date=2026-01-02&flags=--max-num-seqs+64' 60 4 8
sweep 'framework=vllm&tp=1&run=typo&date=2026-01-03' 400 4 8
post uploads/5/withdraw
sweep 'framework=vllm&tp=4&run=wrong&date=2026-01-04' 900 4 8 16 32
post runs/wrong/retract '{"reason": "Wrong image"}'
sweep 'framework=vllm&tp=4&run=pr-7&date=2026-01-05&status=candidate&pr=7' 120 4 8 16 32
post runs/pr-7/mode '{"mode": "append"}'
sweep 'framework=sglang&tp=4&run=undated&variant=tuned' 110 4 8
"$release" alias add framework vlm vllm
"$release" alias remove precision mxfp4
post "results?$names&framework=vllm&run=1" $'task,score,questions\ngsm8k,0.95,1319' text/csv
post 'results?filename=changelog.yaml' $'- config-keys: [synthetic-70b-*]\n  description: Synthetic change\n  pr-link: "7"' application/yaml
post 'plans?name=synthetic&date=2026-01-01' 'synthetic-70b-fp8-b200-vllm:
  {model: synthetic-70b, runner: b200, precision: fp8, framework: vllm,
   scenarios: {fixed-seq-len: [{isl: 1024, osl: 1024, search-space: [{tp: 4, conc-start: 4, conc-end: 64}]}]}}' application/yaml
post deprecations '{"workload": "1k8k", "date": "2026-01-01", "reason": "Synthetic"}'
post price-books '{"name": "synthetic", "date": "2026-01-01", "source": "Made up", "prices": {"b200": 2}}'
post tokens '{"name": "nightly", "scope": "publish"}'

mkdir -p "$out"
for path in 'results?scope=all' results 'frontiers?model=synthetic-70b' 'frontiers?model=synthetic-70b&as_of=2026-01-01' \
	uploads events tokens 'evals?scope=all' plans deprecations price-books; do
	echo "$path $(api "$path" | tr -d '\n')"
done | gzip -n >"$out/replies.gz"
for path in {results,ranking,history,models,coverage,accuracy,evals,job-success,job-counts}.csv; do
	echo "$path $(api "$path" | sed -n 1p)"
done >"$out/headers.txt"
"$release" backup --force "$out/backup.gz" --data-dir "$data/db"
chmod 644 "$out/backup.gz"
