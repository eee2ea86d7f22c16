package webhook

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"regexp"
	"strconv"
	"syscall"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

const (
	// Timeout is how long an attempt may take, from the lookup of the host to the end of the reply.
	Timeout = 10 * time.Second
	// maxReplyHeader and maxReplyBody are the most bytes of a reply that are read.
	maxReplyHeader, maxReplyBody = 64 << 10, 4 << 10
	maxRetryAfter                = time.Hour
)

// backoff holds the wait after each failed attempt. It adds up to about a day.
var backoff = []time.Duration{
	5 * time.Second, 30 * time.Second, 2 * time.Minute, 10 * time.Minute, 30 * time.Minute,
	time.Hour, 2 * time.Hour, 4 * time.Hour, 8 * time.Hour, 8 * time.Hour,
}

// Options configure a sender.
type Options struct {
	// AllowPrivate lets it connect to loopback and private addresses.
	AllowPrivate bool
	// Site is the server's address for links, without a final slash. Empty means that of each webhook.
	Site string
	// Synthetic marks every message as made-up data.
	Synthetic bool
}

// Sender makes the attempts of deliveries.
type Sender struct {
	Options
	client *http.Client
}

// NewSender returns a sender.
func NewSender(options Options) *Sender {
	// Control sees the address after DNS, so a name can't lead anywhere that its address couldn't.
	dialer := &net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		dialled, err := netip.ParseAddrPort(address)
		return cmp.Or(err, CheckAddress(dialled.Addr(), options.AllowPrivate))
	}}
	return &Sender{options, &http.Client{
		// It uses no proxy, whose address would be the only one that is checked.
		Transport: &http.Transport{
			DialContext: dialer.DialContext, MaxResponseHeaderBytes: maxReplyHeader, DisableCompression: true, IdleConnTimeout: 30 * time.Second,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Timeout:       Timeout,
	}}
}

// Outcome is what came of an attempt.
type Outcome struct {
	State State
	// Status is that of the reply, or 0. Error says what went wrong, and holds nothing of the URL.
	Status int
	Error  string
	// Wait is the time until the next attempt of a delivery that is still pending.
	Wait time.Duration
}

// Send makes one attempt, which is counted in the delivery already.
func (s *Sender) Send(ctx context.Context, hook Webhook, d Delivery) Outcome {
	response, err := s.post(ctx, hook, d)
	if err != nil {
		return failure(d, Outcome{Error: explain(err)}, errors.Is(err, errReserved))
	}
	defer response.Body.Close()
	reply, _ := io.ReadAll(io.LimitReader(response.Body, maxReplyBody)) // the status has said all that matters
	outcome := Outcome{State: Delivered, Status: response.StatusCode}
	if outcome.Status/100 == 2 {
		return outcome
	}

	outcome.Error = fmt.Sprintf("the receiver answered %d %s", outcome.Status, http.StatusText(outcome.Status))
	if outcome.Status/100 == 3 {
		outcome.Error += ", and redirects aren't followed: add the webhook again with its final URL"
	} else if hook.Format == Slack && slackErrorCode.Match(reply) && !bytes.Contains([]byte(hook.URL), reply) {
		outcome.Error += " (" + string(reply) + ")"
	}
	if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
		outcome.Wait = time.Duration(min(seconds, int(maxRetryAfter.Seconds()))) * time.Second
	}
	return failure(d, outcome, outcome.Status == http.StatusGone)
}

// slackErrorCode matches a reply such as "channel_is_archived". No other is kept, as it might repeat the URL.
var slackErrorCode = regexp.MustCompile(`^[a-z_]{1,60}$`)

// failure completes the outcome of a failed attempt. A test is not tried again.
func failure(d Delivery, outcome Outcome, final bool) Outcome {
	if final || d.Type == Test || d.Attempts > len(backoff) {
		outcome.State, outcome.Wait = Failed, 0
	} else {
		outcome.State, outcome.Wait = Pending, max(outcome.Wait, backoff[d.Attempts-1])
	}
	return outcome
}

func (s *Sender) post(ctx context.Context, hook Webhook, d Delivery) (*http.Response, error) {
	payload, err := body(hook.Format, d, cmp.Or(s.Site, hook.Site), s.Synthetic)
	if err != nil {
		return nil, err
	}
	signer, err := standardwebhooks.NewWebhook(hook.Secret)
	if err != nil {
		return nil, err
	}
	now := time.Now() // a receiver compares it with its own clock
	signature, err := signer.Sign(d.ID, now, payload)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, hook.URL, bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Paretoboard")
	request.Header.Set(standardwebhooks.HeaderWebhookID, d.ID)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return s.client.Do(request)
}

// explain says why no reply came. It never quotes the error, which holds the URL.
func explain(err error) string {
	for _, refusal := range []error{errReserved, errPrivate} {
		if errors.Is(err, refusal) {
			return refusal.Error()
		}
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "the host's name could not be looked up: check the URL"
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "the receiver's TLS certificate is not valid or not trusted"
	}
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return fmt.Sprintf("no reply came within %s", Timeout)
	}
	if errors.Is(err, syscall.ECONNREFUSED) {
		return "the connection was refused: check that the receiver is running"
	}
	return "the connection failed, or the reply was not valid HTTP"
}
