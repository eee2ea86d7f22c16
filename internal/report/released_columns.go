package report

// These tables have gained columns since they were released. Each starts with its released header, so that a script or a
// spreadsheet that takes a column by its position goes on getting the same one.
const (
	releasedAccuracyColumns = `
		model hardware framework precision spec disagg variant task score score_se low evals lowest_score lowest_score_se lowest_layout
		lowest_concurrency peers typical_score margin run date synthetic`
	releasedHistoryColumns = `
		model workload hardware framework precision spec disagg variant interactivity_metric price_book usd_per_gpu_hour kw_per_gpu
		deprecated_on gain run date basis reason usd_per_m_total_tokens total_tok_s_per_gpu total_tok_s_per_mw top_interactivity narrowed image
		image_changed interactivity as_of synthetic`
	releasedModelsColumns = `
		model name workload series series_reaching last_run last_date deprecated_on deprecation_reason successor leader_model leader_workload
		leader_hardware leader_framework leader_precision leader_spec leader_disagg leader_variant leader_interactivity_metric
		leader_price_book leader_usd_per_gpu_hour leader_kw_per_gpu leader_deprecated_on leader_run leader_date leader_basis leader_reason
		leader_usd_per_m_total_tokens leader_total_tok_s_per_gpu leader_total_tok_s_per_mw leader_top_interactivity leader_narrowed
		interactivity as_of synthetic`
	releasedRankingColumns = `
		rank model workload hardware framework precision spec disagg variant interactivity_metric price_book usd_per_gpu_hour kw_per_gpu
		deprecated_on run date basis reason usd_per_m_total_tokens total_tok_s_per_gpu total_tok_s_per_mw top_interactivity narrowed
		cost_over_leader break_even_usd_per_gpu_hour points points_over_ttft_cap points_without_ttft points_without_metrics fleet_replicas
		fleet_gpus fleet_utilization fleet_usd_per_hour accuracy_task accuracy_score accuracy_score_se accuracy_low best_measured_id
		best_measured_run best_measured_layout best_measured_gpus best_measured_concurrency best_measured_request_rate best_measured_kv_offload
		best_measured_image best_measured_interactivity best_measured_ttft_p99_s best_measured_total_tok_s_per_gpu
		best_measured_output_tok_s_per_gpu best_measured_usd_per_m_total_tokens best_measured_usd_per_m_output_tokens max_ttft_s demand
		demand_unit interactivity as_of synthetic`
)
