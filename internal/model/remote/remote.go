// Package remote posts JSON to a model's HTTP API, retries what is worth
// retrying, and explains what failed without ever repeating the key.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/errand-gui/errand/internal/choice"
)

const (
	attempts     = 3
	longestDelay = time.Minute
	largestReply = 32 << 20
)

// NewClient returns a client that keeps its connections between a task's
// turns. It follows no redirect, which would send a page's text elsewhere.
func NewClient() *http.Client {
	return &http.Client{
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			ForceAttemptHTTP2:   true,
			MaxIdleConnsPerHost: 8,
			IdleConnTimeout:     5 * time.Minute,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// An Endpoint is one URL of an API.
type Endpoint struct {
	Client   *http.Client
	URL, Key string
	// Model is the name under which calls are recorded.
	Model string
	// Timeout is for one attempt, with its body.
	Timeout time.Duration
}

// Post returns the body of a 2xx reply, and one call for each attempt. The
// error is the context's, or a [*Failure].
func (e Endpoint) Post(ctx context.Context, body []byte) (reply []byte, calls []choice.Call, _ error) {
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, e.URL, body)
	if err != nil || ctx.Err() != nil {
		return nil, nil, cmp.Or[error](ctx.Err(), &Failure{Message: "its address is not valid"})
	}
	request.Header = http.Header{"Accept": {"application/json"}, "Content-Type": {"application/json"}, "User-Agent": {"errand"}}
	if e.Key != "" {
		request.Header.Set("Authorization", "Bearer "+e.Key)
	}
	var failure *Failure
	var start time.Time
	timed := *e.Client
	timed.Timeout = e.Timeout
	client := retryablehttp.Client{
		HTTPClient: &timed, RetryMax: attempts - 1, RetryWaitMin: 500 * time.Millisecond, RetryWaitMax: 5 * time.Second, Backoff: backoff,
		RequestLogHook: func(retryablehttp.Logger, *http.Request, int) { start = time.Now() },
		CheckRetry: func(ctx context.Context, response *http.Response, err error) (bool, error) {
			reply, failure = e.read(response, err)
			if calls = append(calls, choice.Call{Model: e.Model, Latency: time.Since(start)}); failure == nil {
				return false, nil
			}
			calls[len(calls)-1].Error = failure.Error()
			return failure.passing() && ctx.Err() == nil, nil
		},
	}
	if response, err := client.Do(request); err == nil {
		response.Body.Close()
	}
	if failure != nil {
		return nil, calls, cmp.Or[error](ctx.Err(), failure)
	}
	return reply, calls, nil
}

// read returns the body of a 2xx reply.
func (e Endpoint) read(response *http.Response, err error) ([]byte, *Failure) {
	var reply []byte
	if err == nil {
		reply, err = io.ReadAll(io.LimitReader(response.Body, largestReply))
	}
	// A url.Error quotes the URL, which may hold a password.
	if inner, ok := errors.AsType[*url.Error](err); ok {
		err = inner.Err
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, &Failure{Message: fmt.Sprintf("no answer within %v", e.Timeout)}
	case err != nil:
		return nil, &Failure{Message: e.hideKey(err.Error())}
	case response.StatusCode/100 != 2:
		return nil, explain(response.StatusCode, e.hideKey(string(reply)))
	}
	return reply, nil
}

// hideKey leaves alone the one-word stand-ins that keyless servers are given,
// which would otherwise be cut out of ordinary words.
func (e Endpoint) hideKey(text string) string {
	if len(e.Key) < 7 {
		return text
	}
	return strings.ReplaceAll(text, e.Key, "[key]")
}

// backoff is the wait that the server asked for, within reason, or else one that doubles.
func backoff(least, most time.Duration, retry int, response *http.Response) time.Duration {
	wait := retryablehttp.DefaultBackoff(least, most, retry, response)
	if response != nil {
		if ms, err := strconv.ParseUint(response.Header.Get("Retry-After-Ms"), 10, 32); err == nil {
			wait = time.Duration(ms) * time.Millisecond
		}
	}
	return min(wait, longestDelay)
}

// ParseBase checks an API's base URL, and reports whether it is on this machine.
func ParseBase(base string) (host string, loopback bool, err error) {
	u, err := url.Parse(base)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", false, errors.New("is not an http or https URL")
	}
	return u.Host, strings.EqualFold(u.Hostname(), "localhost") || net.ParseIP(u.Hostname()).IsLoopback(), nil
}
