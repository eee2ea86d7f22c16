package model

// PriceOverride stands in the place of a book's name for a price that a request gave.
const PriceOverride = "override"

// PriceBook is a named, dated list of prices. It never changes, so a link or an export that names it keeps its meaning.
type PriceBook struct {
	Name string `json:"name"`
	Date Day    `json:"date"`
	// Source credits whoever published the figures.
	Source string `json:"source"`
	// Prices are in $ per GPU-hour, by hardware.
	Prices map[string]float64 `json:"prices"`
	// Default is true for the one book that is used where a request names none.
	Default bool `json:"-"`
}

// DefaultPriceBook returns the name of the default among some books.
func DefaultPriceBook(books []PriceBook) string {
	for _, book := range books {
		if book.Default {
			return book.Name
		}
	}
	return ""
}

// Pricing is what the GPUs cost in one view.
type Pricing struct {
	Book PriceBook
	// Overrides replace the book's prices, by hardware.
	Overrides map[string]float64
	// KW is the catalog's all-in power per GPU, by hardware.
	KW map[string]float64
}

// For returns the costs of one kind of hardware.
func (p Pricing) For(hardware string) Costs {
	price, overridden := p.Overrides[hardware]
	if !overridden {
		price = p.Book.Prices[hardware]
	}
	return Costs{USDPerGPUHour: price, KW: p.KW[hardware]}
}

// Source names where the price of some hardware comes from: the book, "override", or "" where it has no price.
func (p Pricing) Source(hardware string) string {
	switch {
	case p.Overrides[hardware] > 0:
		return PriceOverride
	case p.Book.Prices[hardware] > 0:
		return p.Book.Name
	default:
		return ""
	}
}

// Costs is what one GPU costs to run. Zero means unknown, and then nothing is derived from it.
type Costs struct {
	USDPerGPUHour float64
	// KW is all-in power: the GPU with its share of host, network and cooling.
	KW float64
}

// USDPerMillion is the cost of a million tokens, at a rate in tokens a second per GPU.
func (c Costs) USDPerMillion(rate float64) (float64, bool) {
	if c.USDPerGPUHour <= 0 || rate <= 0 {
		return 0, false
	}
	return c.USDPerGPUHour * 1e6 / (3600 * rate), true
}

// PerMegawatt is the tokens a second that a megawatt of these GPUs makes, at a rate per GPU.
func (c Costs) PerMegawatt(rate float64) (float64, bool) {
	if c.KW <= 0 || rate <= 0 {
		return 0, false
	}
	return rate * 1000 / c.KW, true
}

// Joules is the energy of one token, at a rate in tokens a second per GPU.
func (c Costs) Joules(rate float64) (float64, bool) {
	if c.KW <= 0 || rate <= 0 {
		return 0, false
	}
	return c.KW * 1000 / rate, true
}
