// Package remote posts JSON to a model's HTTP API, retries what is worth
// retrying, and explains what failed without ever repeating the key.
package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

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
func (e Endpoint) Post(ctx context.Context, body []byte) ([]byte, []choice.Call, error) {
	var calls []choice.Call
	for retry := 0; ; retry++ {
		if err := ctx.Err(); err != nil {
			return nil, calls, err
		}
		start := time.Now()
		reply, header, failure := e.attempt(ctx, body)
		calls = append(calls, choice.Call{Model: e.Model, Latency: time.Since(start)})
		if failure == nil {
			return reply, calls, nil
		}
		calls[retry].Error = failure.Error()
		if err := ctx.Err(); err != nil {
			return nil, calls, err
		}
		if !failure.passing() || retry == attempts-1 {
			return nil, calls, failure
		}
		select {
		case <-ctx.Done():
		case <-time.After(delay(retry, header, time.Now())):
		}
	}
}

func (e Endpoint) attempt(ctx context.Context, body []byte) ([]byte, http.Header, *Failure) {
	ctx, cancel := context.WithTimeout(ctx, e.Timeout)
	defer cancel()
	broken := func(err error) ([]byte, http.Header, *Failure) {
		// A url.Error quotes the URL, which may hold a password.
		if inner, ok := errors.AsType[*url.Error](err); ok {
			err = inner.Err
		}
		if errors.Is(err, context.DeadlineExceeded) {
			err = fmt.Errorf("no answer within %v", e.Timeout)
		}
		return nil, nil, &Failure{Message: e.hideKey(err.Error())}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.URL, bytes.NewReader(body))
	if err != nil {
		return broken(err)
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "errand")
	if e.Key != "" {
		request.Header.Set("Authorization", "Bearer "+e.Key)
	}
	response, err := e.Client.Do(request)
	if err != nil {
		return broken(err)
	}
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(io.LimitReader(response.Body, largestReply))
	if err != nil {
		return broken(err)
	}
	if response.StatusCode/100 != 2 {
		return nil, response.Header, explain(response.StatusCode, e.hideKey(string(reply)))
	}
	return reply, nil, nil
}

// hideKey leaves alone the one-word stand-ins that keyless servers are given,
// which would otherwise be cut out of ordinary words.
func (e Endpoint) hideKey(text string) string {
	if len(e.Key) < 7 {
		return text
	}
	return strings.ReplaceAll(text, e.Key, "[key]")
}

// delay is how long to wait before a retry, counted from 0: what the server
// asked for, within reason, or else a jittered backoff.
func delay(retry int, header http.Header, now time.Time) time.Duration {
	seconds := -1.0
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		seconds = ms / 1000
	} else if s, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil {
		seconds = s
	} else if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		seconds = max(0, date.Sub(now).Seconds())
	}
	if seconds >= 0 && seconds <= longestDelay.Seconds() {
		return time.Duration(seconds * float64(time.Second))
	}
	backoff := min(500*time.Millisecond<<retry, 5*time.Second)
	return backoff - rand.N(backoff/4)
}

// ParseBase checks an API's base URL, and reports whether it is on this machine.
func ParseBase(base string) (host string, loopback bool, err error) {
	u, err := url.Parse(base)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", false, errors.New("is not an http or https URL")
	}
	return u.Host, strings.EqualFold(u.Hostname(), "localhost") || net.ParseIP(u.Hostname()).IsLoopback(), nil
}
