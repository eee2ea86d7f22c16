package auth

import (
	"hash/maphash"
	"net/http"
	"net/netip"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"
)

const (
	// An address may send failureBurst wrong tokens at once, and then one in each failureInterval.
	failureBurst    = 10
	failureInterval = 5 * time.Second

	// UnguessableLength is the length from which a secret is taken to be too long to guess. The secrets that the store
	// makes are longer.
	UnguessableLength = 24
)

var errTooManyFailures = echo.NewHTTPError(http.StatusTooManyRequests,
	"too many wrong tokens have come from your address: check the token, and try again in a few seconds")

// isGuessable reports whether a secret is short enough that its safety rests on the limit on guesses.
func isGuessable(secret string) bool { return secret != "" && len(secret) < UnguessableLength }

// failureLimit limits the wrong tokens that an address may send.
//
// The address is that of the connection, since a header can be forged. Behind a proxy everyone then shares one
// allowance, so spending it must not lock anyone out: it holds back only guessable secrets, and a long one that is
// right always passes. That also lets addresses share the entries of a table that never grows.
type failureLimit struct {
	now      func() time.Time
	seed     maphash.Seed
	limiters [1024]*rate.Limiter
}

func newFailureLimit(now func() time.Time) *failureLimit {
	f := &failureLimit{now: now, seed: maphash.MakeSeed()}
	for i := range f.limiters {
		f.limiters[i] = rate.NewLimiter(rate.Every(failureInterval), failureBurst)
	}
	return f
}

// count notes a wrong token.
func (f *failureLimit) count(request *http.Request) { f.limiterOf(request).AllowN(f.now(), 1) }

// exceeded reports whether the request's sender has sent too many wrong tokens.
func (f *failureLimit) exceeded(request *http.Request) bool {
	return f.limiterOf(request).TokensAt(f.now()) < 1
}

func (f *failureLimit) limiterOf(request *http.Request) *rate.Limiter {
	peer, _ := netip.ParseAddrPort(request.RemoteAddr) // connections that have no address share that of zero
	address := peer.Addr().Unmap()
	network, _ := address.Prefix(min(address.BitLen(), 64)) // one IPv6 host commonly has a whole /64
	return f.limiters[maphash.Comparable(f.seed, network)%uint64(len(f.limiters))]
}
