package server

import (
	"hash/maphash"
	"net/http"
	"net/netip"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"
)

const (
	// An address may send guessBurst wrong tokens at once, and then one in each guessInterval.
	guessBurst    = 10
	guessInterval = 5 * time.Second

	// UnguessableLength is the length from which a secret is taken to be too long to guess. The secrets that the store
	// makes are longer.
	UnguessableLength = 24
)

var errTooManyGuesses = echo.NewHTTPError(http.StatusTooManyRequests,
	"too many wrong tokens have come from your address: check the token, and try again in a few seconds")

// isGuessable reports whether a secret is short enough that its safety rests on the limit on guesses.
func isGuessable(secret string) bool { return secret != "" && len(secret) < UnguessableLength }

// guessLimit limits the wrong tokens that an address may send.
//
// The address is that of the connection, since a header can be forged. Behind a proxy everyone then shares one
// allowance, so spending it must not lock anyone out: it holds back only guessable secrets, and a long one that is
// right always passes. That also lets addresses share the places of a table that never grows.
type guessLimit struct {
	now    func() time.Time
	seed   maphash.Seed
	places [1024]*rate.Limiter
}

func newGuessLimit(now func() time.Time) *guessLimit {
	g := &guessLimit{now: now, seed: maphash.MakeSeed()}
	for i := range g.places {
		g.places[i] = rate.NewLimiter(rate.Every(guessInterval), guessBurst)
	}
	return g
}

// count notes a wrong token.
func (g *guessLimit) count(request *http.Request) { g.placeOf(request).AllowN(g.now(), 1) }

// spent reports whether the request's sender has no guess left.
func (g *guessLimit) spent(request *http.Request) bool {
	return g.placeOf(request).TokensAt(g.now()) < 1
}

func (g *guessLimit) placeOf(request *http.Request) *rate.Limiter {
	peer, _ := netip.ParseAddrPort(request.RemoteAddr) // connections that have no address share that of zero
	address := peer.Addr().Unmap()
	network, _ := address.Prefix(min(address.BitLen(), 64)) // one IPv6 host commonly has a whole /64
	return g.places[maphash.Comparable(g.seed, network)%uint64(len(g.places))]
}
