package remote

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/errand-gui/errand/internal/choice"
)

const key = "open-sesame"

func serve(t *testing.T, handler http.HandlerFunc) Endpoint {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return Endpoint{Client: NewClient(), URL: server.URL, Key: key, Model: "m", Timeout: time.Minute}
}

func TestRetries(t *testing.T) {
	const cutOff = 0
	for _, tt := range []struct {
		statuses []int
		ok       bool
	}{
		{[]int{200}, true},
		{[]int{429, 529, 200}, true},
		{[]int{408, 200}, true},
		{[]int{cutOff, 200}, true},
		{[]int{500, 502, 503}, false},
		{[]int{400}, false},
		{[]int{401}, false},
		{[]int{307}, false},
	} {
		var requests atomic.Int32
		e := serve(t, func(w http.ResponseWriter, r *http.Request) {
			status := tt.statuses[min(int(requests.Add(1)), len(tt.statuses))-1]
			if body, _ := io.ReadAll(r.Body); string(body) != "{}" {
				t.Errorf("the body is %q", body)
			}
			if status == cutOff {
				w.Header().Set("Content-Length", "100")
				return
			}
			w.Header().Set("Retry-After-Ms", "0")
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
		})
		_, calls, err := e.Post(t.Context(), []byte("{}"))
		if (err == nil) != tt.ok || len(calls) != len(tt.statuses) || int(requests.Load()) != len(calls) {
			t.Fatalf("%v: %d requests, %d calls, %v", tt.statuses, requests.Load(), len(calls), err)
		}
		for i, call := range calls {
			if (call.Error == "") != (tt.statuses[i] == 200) {
				t.Errorf("%v: call %d is %+v", tt.statuses, i, call)
			}
		}
	}
}

func TestCancellationIsNotRetried(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	e := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		cancel()
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	if _, calls, err := e.Post(ctx, nil); !errors.Is(Settings{}.Explain(err), context.Canceled) || len(calls) != 1 {
		t.Errorf("%d calls, %v", len(calls), err)
	}
}

func TestASilentServerIsWorthRetrying(t *testing.T) {
	e := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // or the server would not see the client leave
		<-r.Context().Done()
	})
	e.Timeout = time.Millisecond
	if _, calls, failure := e.Post(t.Context(), nil); len(calls) != attempts || !strings.Contains(failure.Error(), "no answer within") {
		t.Errorf("got %v", failure)
	}
}

func TestBackoff(t *testing.T) {
	for _, tt := range []struct {
		retry     int
		ms, after string
		want      float64
	}{{0, "", "", 0.5}, {1, "", "", 1}, {0, "250", "9", 0.25}, {0, "", "7", 7}, {0, "", "3600", 60}, {0, "", "NaN", 0.5}} {
		response := &http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After-Ms": {tt.ms}, "Retry-After": {tt.after}}}
		if got := backoff(time.Second/2, 5*time.Second, tt.retry, response).Seconds(); got != tt.want {
			t.Errorf("%+v: waits %v s", tt, got)
		}
	}
}

func TestErrorShapes(t *testing.T) {
	for _, tt := range []struct {
		status     int
		body, want string // "" is ErrTooLarge
	}{
		{400, `{"detail":{"error_type":"max_tokens_exceeded"}}`, ""},
		{400, `{"error":{"message":"too long","type":"invalid_request_error","code":"context_length_exceeded"}}`, ""},
		{413, ``, ""},
		{400, `{"detail":{"error_type":"api_usage_error","message":"unknown model"}}`, "HTTP 400: unknown model; check URL and MODEL"},
		{401, `{"detail":{"error_type":"authentication_error","message":"` + key + ` is wrong"}}`, "HTTP 401: [key] is wrong; check the key in KEY"},
		{402, `{"error":{"code":402,"message":"no credit"}}`, "HTTP 402: no credit; add credit to the account of KEY"},
		{403, ``, "HTTP 403: Forbidden; check the key in KEY"},
		{404, `{"detail":"Not Found"}`, "HTTP 404: Not Found; check URL and MODEL"},
		{
			422, `{"detail":[{"loc":["body","questions",0],"msg":"required","input":"the page"},{"msg":"and more"}]}`,
			"HTTP 422: questions.0: required; and more; check URL and MODEL",
		},
		{502, "<h1>Bad\n  gateway</h1>", "HTTP 502: <h1>Bad gateway</h1>; try again later, or use another chooser"},
	} {
		e := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After-Ms", "0")
			w.WriteHeader(tt.status)
			_, _ = io.WriteString(w, tt.body)
		})
		_, _, err := e.Post(t.Context(), nil)
		err = Settings{Name: "jev", URL: "URL", Key: "KEY", Model: "MODEL"}.Explain(err)
		unavailable, ok := errors.AsType[*choice.Unavailable](err)
		if errors.Is(err, choice.ErrTooLarge) != (tt.want == "") || tt.want != "" && (!ok || unavailable.Cause+"; "+unavailable.Fix != tt.want) {
			t.Errorf("%d %s gave %v", tt.status, tt.body, err)
		}
	}
}

func FuzzExplain(f *testing.F) {
	f.Add(`{"detail":[{"loc":["body",{}],"msg":"x"}],"error":{"code":"y"}}`)
	f.Fuzz(func(t *testing.T, body string) {
		if text := explain(400, body).Error(); utf8.RuneCountInString(text) > 220 || strings.Contains(text, "\n") {
			t.Errorf("got %q", text)
		}
	})
}
