// Package catalog turns names as they are uploaded into the keys under which results are charted.
//
// Models, hardware and the rest are data: a name that the catalog doesn't know is tidied by the same rules and becomes
// its own key. Normalising a key gives that key, so an export can be uploaded again.
package catalog

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"paretoboard/internal/model"
)

// Entry describes one key.
type Entry struct {
	Kind model.Dimension `json:"kind"`
	Key  string          `json:"key"`
	// Name is the key as people write it.
	Name   string `json:"name"`
	Vendor string `json:"vendor"`
	// KW is the all-in power of one GPU, or 0 where it is unknown.
	KW float64 `json:"kw,omitzero"`
	// Aliases are other names of the key, in the form that [Tidy] gives.
	Aliases []string `json:"aliases"`
}

type name struct {
	kind model.Dimension
	text string
}

// Catalog is a set of entries. It never changes, and is safe for concurrent use.
type Catalog struct {
	entries []Entry
	byKey   map[name]*Entry
	// keys maps every known name to its key.
	keys map[name]string
}

// New makes a catalog. An alias wins over a key, which is how two names are merged.
func New(entries []Entry) *Catalog {
	c := &Catalog{entries: slices.Clone(entries), byKey: map[name]*Entry{}, keys: map[name]string{}}
	slices.SortFunc(c.entries, func(a, b Entry) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Key, b.Key)) })
	for i := range c.entries {
		entry := &c.entries[i]
		c.byKey[name{entry.Kind, entry.Key}] = entry
		c.keys[name{entry.Kind, entry.Key}] = entry.Key
	}
	for _, entry := range c.entries {
		for _, alias := range entry.Aliases {
			c.keys[name{entry.Kind, alias}] = entry.Key
		}
	}
	return c
}

// Entries lists the entries by kind and key.
func (c *Catalog) Entries() []Entry { return c.entries }

// Entry returns the entry of a key.
func (c *Catalog) Entry(kind model.Dimension, key string) (Entry, bool) {
	if entry, ok := c.byKey[name{kind, key}]; ok {
		return *entry, true
	}
	return Entry{}, false
}

// AliasOf returns the key that a tidy name means, if the name is an alias.
func (c *Catalog) AliasOf(kind model.Dimension, tidy string) (string, bool) {
	key, known := c.lookup(kind, tidy)
	return key, known && key != tidy
}

// Name returns the display name of a key, which is the key itself where the catalog has none.
func (c *Catalog) Name(kind model.Dimension, key string) string {
	entry, _ := c.Entry(kind, key)
	return cmp.Or(entry.Name, key)
}

// Label names a series for people without its model and workload, such as "B200 SGLang FP4 MTP".
func (c *Catalog) Label(s model.Series) string {
	if s.Spec != model.NoSpec {
		s.Spec = c.Name(model.DimSpec, s.Spec)
	}
	words := []string{c.Name(model.DimHardware, s.Hardware), c.Name(model.DimFramework, s.Framework), c.Name(model.DimPrecision, s.Precision)}
	return strings.Join(append(words, s.Options()...), " ")
}

// KW returns the all-in power per GPU of the hardware that has one.
func (c *Catalog) KW() map[string]float64 {
	power := map[string]float64{}
	for _, entry := range c.entries {
		if entry.Kind == model.DimHardware && entry.KW > 0 {
			power[entry.Key] = entry.KW
		}
	}
	c.FollowAliases(power)
	return power
}

// FollowAliases gives hardware that has no figure of its own, such as a price, that of the names which were merged into it.
// Where those disagree it gets none, as either would be a guess.
func (c *Catalog) FollowAliases(figures map[string]float64) {
	merged := map[string][]float64{}
	for hardware, figure := range figures {
		if key := c.Key(model.DimHardware, hardware); figures[key] == 0 {
			merged[key] = append(merged[key], figure)
		}
	}
	for key, candidates := range merged {
		if slices.Min(candidates) == slices.Max(candidates) {
			figures[key] = candidates[0]
		}
	}
}

// Normalize replaces the names of a series by their keys.
func (c *Catalog) Normalize(s model.Series) model.Series {
	for _, kind := range model.CatalogDimensions {
		field := kind.Field().Text(&s)
		*field = c.Key(kind, *field)
	}
	s.Spec = cmp.Or(s.Spec, model.NoSpec)
	s.Variant = Variant(s.Variant)
	return s
}

// Variant returns the key of a variant's label. Filters ignore letter case, so keys have none.
func Variant(label string) string { return norm.NFC.String(strings.ToLower(strings.TrimSpace(label))) }

// lookup follows a tidy name through its aliases. There is more than one step where a key was merged into another.
func (c *Catalog) lookup(kind model.Dimension, text string) (string, bool) {
	key, ok := c.keys[name{kind, text}]
	for range len(c.entries) {
		next := c.keys[name{kind, key}]
		if !ok || next == key {
			break
		}
		key = next
	}
	return key, ok
}
