package remote

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/choice"
)

// A Failure is a request that got no successful reply.
type Failure struct {
	// Status is 0 when there was no reply at all.
	Status int
	// Kind is the server's code for the error, if it gave one.
	Kind    string
	Message string
}

func (f *Failure) Error() string {
	if f.Status == 0 {
		return f.Message
	}
	return fmt.Sprintf("HTTP %d: %s", f.Status, cmp.Or(f.Message, f.Kind, http.StatusText(f.Status), "no reason given"))
}

func (f *Failure) passing() bool {
	return f.Status == 0 || f.Status == http.StatusRequestTimeout || f.Status == http.StatusTooManyRequests || f.Status/100 == 5
}

// Refused reports whether the server objected to the request's content.
func (f *Failure) Refused() bool {
	return f.Status == http.StatusBadRequest || f.Status == http.StatusUnprocessableEntity
}

// Mentions reports whether the kind or the message holds one of the lower-case texts.
func (f *Failure) Mentions(texts ...string) bool {
	said := strings.ToLower(f.Kind + " " + f.Message)
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(said, text) })
}

func (f *Failure) tooLarge() bool {
	return f.Status == http.StatusRequestEntityTooLarge || f.Refused() && f.Mentions(
		"max_tokens_exceeded", "context_length", "context length", "context size", "context window",
		"context budget", "too many tokens")
}

// Settings name a model and the variables that set it up, for error messages.
type Settings struct{ Name, URL, Key, Model, Omit string }

// Explain turns an error from Post into one that a [choice.Chooser] returns.
func (s Settings) Explain(err error) error {
	f, ok := errors.AsType[*Failure](err)
	if !ok {
		return err
	}
	var fix string
	switch {
	case f.tooLarge():
		return fmt.Errorf("%w (%s)", choice.ErrTooLarge, f.Error())
	case f.Status == 0:
		fix = "check that the server at " + s.URL + " is running and can be reached"
	case f.Status == http.StatusUnauthorized, f.Status == http.StatusForbidden:
		fix = "check the key in " + s.Key
	case f.Status == http.StatusPaymentRequired:
		fix = "add credit to the account of " + s.Key
	case f.passing():
		fix = "try again later, or use another chooser"
	case f.Refused() && s.Omit != "":
		fix = "check " + s.Model + ", or list in " + s.Omit + " the parameter that the server does not take"
	default:
		fix = "check " + s.URL + " and " + s.Model
	}
	return &choice.Unavailable{Model: s.Name, Cause: f.Error(), Fix: fix}
}

// explain reads the error shapes of TypeSafe, its gateways and OpenAI.
func explain(status int, body string) *Failure {
	f := &Failure{Status: status, Message: body}
	var parsed any
	if json.Unmarshal([]byte(body), &parsed) == nil {
		// Nothing else of a JSON body is shown: a 422 echoes the request.
		f.Kind, f.Message = describe(parsed)
	}
	f.Kind, f.Message = shorten(f.Kind), shorten(f.Message)
	return f
}

func describe(value any) (kind, message string) {
	switch value := value.(type) {
	case string:
		return "", value
	case []any:
		var parts []string
		for _, item := range value {
			if _, part := describe(item); part != "" {
				parts = append(parts, part)
			}
		}
		return "", strings.Join(parts, "; ")
	case map[string]any:
		for _, key := range []string{"error_type", "code", "type"} {
			if text, ok := value[key].(string); ok {
				kind = cmp.Or(kind, text)
			}
		}
		for _, key := range []string{"error", "message", "detail", "msg"} {
			innerKind, innerMessage := describe(value[key])
			kind, message = cmp.Or(innerKind, kind), cmp.Or(message, innerMessage)
		}
		var path []string
		location, _ := value["loc"].([]any)
		for _, part := range location {
			if part != "body" {
				path = append(path, fmt.Sprint(part))
			}
		}
		if len(path) > 0 {
			message = strings.Join(path, ".") + ": " + message
		}
	}
	return kind, message
}

func shorten(text string) string {
	return fmt.Sprintf("%.200s", strings.Join(strings.Fields(text), " "))
}
