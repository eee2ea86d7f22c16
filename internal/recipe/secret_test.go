package recipe

import "testing"

func TestDoubtfulNamesAreToldApartByTheirWordsAndValues(t *testing.T) {
	for setting, want := range map[Setting]bool{
		{"VLLM_FUSION_PASS", "rms_norm,attn_quant"}: false,
		{"VLLM_FUSION_PASS", "v2"}:                  false,
		{"--post-grad-custom-pass", "my.Pass"}:      false,
		{"MAX_PREFILL_TOKEN", "1048576"}:            false,
		{"MAX_PREFILL_TOKEN", "16k"}:                false,
		{"--max-draft-token", "2,4,8"}:              false,
		{"CACHE_KEY", "none"}:                       false,
		{"MAX_PREFILL_TOKEN", "s3cr3tv4lu3"}:        true,
		{"DECODE_SERVER_TOKEN", "8315702946150273"}: true,
		{"GITHUB_TOKEN", "1048576"}:                 true,
		{"DB_PASS", "correct_horse"}:                true,
		{"FUSION_PASSWORD", "v2"}:                   true,
	} {
		if got := IsSecret(setting.Name, setting.Value); got != want {
			t.Errorf("%s=%s: secret = %t, want %t", setting.Name, setting.Value, got, want)
		}
	}
}
