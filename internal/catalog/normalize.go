package catalog

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"paretoboard/internal/model"
)

const quantization = `(?:nv|mx)?fp(?:4|6|8|16)|bf16|int[48]|awq|gptq|gguf|w\d+a(?:fp)?\d+|[48]bit|quantized\.w\d+a\d+`

var (
	// A version is packaging only after a quantisation, as in -FP4-v2. On its own it names a model, as in DeepSeek-V3.
	modelSuffix = regexp.MustCompile(`[-_](?:(?:` + quantization + `)(?:[-_](?:v\d+|dynamic|block|kv|preview))*|kv|preview)$`)
	// modelVersion is dropped only where that leaves a known name.
	modelVersion = regexp.MustCompile(`[-_]v\d+$`)
	// modelOrganization matches ORG--NAME, a folder's name for ORG/NAME. In llama-70b--tuned the first part is the model.
	modelOrganization = regexp.MustCompile(`^[a-z0-9]+(?:[-_][a-z]+)*--([a-z].*\d.*)$`)
	// hubCache is the folder of a checkpoint in Hugging Face's cache: models--ORG--NAME.
	hubCache = regexp.MustCompile(`(?:^|/)models--(?:[^/]+?--)?([^/]+)`)

	hardwarePrefix = regexp.MustCompile(`^(?:cluster:|(?:nvidia|amd|instinct|geforce|tesla)[-_])+`)
	// productWord is a suffix that makes a GPU another product, where a runner's suffix would not.
	productWord = regexp.MustCompile(`^(?:pcie|nvl|mig|\d+gb|\d+g\.\d+gb|ti|super|ada|laptop)$`)
)

// Tidy puts a name in the form in which it is looked up: lower case, accents composed, and hyphens for spaces. A checkpoint is
// cut to its base name, a GPU loses its vendor, and lengths are spelled as [model.Workload] does.
func Tidy(kind model.Dimension, text string) string {
	if kind == model.DimWorkload {
		if isl, osl, ok := model.Lengths(text); ok {
			return model.Workload(isl, osl)
		}
	}
	tidy := strings.Join(strings.Fields(norm.NFC.String(strings.ToLower(text))), "-")
	switch kind {
	case model.DimModel:
		path := strings.TrimRight(strings.ReplaceAll(tidy, `\`, "/"), "/")
		if match := hubCache.FindStringSubmatch(path); match != nil {
			return match[1]
		}
		return cmp.Or(path[strings.LastIndex(path, "/")+1:], tidy)
	case model.DimHardware:
		return cmp.Or(hardwarePrefix.ReplaceAllString(tidy, ""), tidy)
	default:
		return tidy
	}
}

// Key returns the key of a name in any of its spellings.
func (c *Catalog) Key(kind model.Dimension, text string) string {
	if key, ok := c.lookup(kind, text); ok { // as most names come
		return key
	}
	tidy := Tidy(kind, text)
	if key, ok := c.lookup(kind, tidy); ok {
		return key
	}
	switch kind {
	case model.DimModel:
		return c.modelKey(tidy)
	case model.DimHardware:
		return c.hardwareKey(tidy)
	default:
		return tidy
	}
}

// modelKey strips the organisation, quantisation and packaging. Only a name that then equals a known one is that model:
// deepseek-r1-distill-llama-8b is not deepseek-r1.
func (c *Catalog) modelKey(base string) string {
	for {
		if key, ok := c.lookup(model.DimModel, base); ok {
			return key
		}
		shorter := modelOrganization.ReplaceAllString(base, "$1")
		if shorter == base {
			shorter = modelSuffix.ReplaceAllString(base, "")
		}
		if shorter == base || shorter == "" {
			break
		}
		base = shorter
	}
	if key, ok := c.lookup(model.DimModel, modelVersion.ReplaceAllString(base, "")); ok {
		return key
	}
	return base
}

// hardwareKey drops a runner's suffix from the longest known GPU that the name starts with, and keeps the words that
// name another product. A name that starts with no known GPU stays whole.
func (c *Catalog) hardwareKey(tidy string) string {
	const separators = "-_"
	for end := strings.LastIndexAny(tidy, separators); end > 0; end = strings.LastIndexAny(tidy[:end], separators) {
		product, ok := c.lookup(model.DimHardware, tidy[:end])
		if !ok {
			continue
		}
		for word := range strings.FieldsFuncSeq(tidy[end:], func(r rune) bool { return strings.ContainsRune(separators, r) }) {
			if productWord.MatchString(word) {
				product += "-" + word
				if key, ok := c.lookup(model.DimHardware, product); ok {
					product = key
				}
			}
		}
		return product
	}
	return tidy
}
