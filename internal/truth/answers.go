package truth

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/ui"
)

// Request names a write by its method and path.
func Request(w ui.Write) string {
	return cmp.Or(w.Method, "a message to") + " " + cmp.Or(addressOf(w.URL).EscapedPath(), "/")
}

// failureOf describes a write that has gone wrong, or is empty.
func failureOf(w ui.Write) string {
	switch {
	case w.Resent:
		return Request(w) + " lost its connection, and the browser sent it again, so it may have arrived twice"
	case w.Pending:
		return ""
	case w.Status >= http.StatusBadRequest:
		return fmt.Sprintf("%s was answered with HTTP %d", Request(w), w.Status)
	case w.Channel == ui.BySocket:
		// A socket that closes long afterwards says nothing of a message that wanted no reply.
		if w.Failure == "" || w.Cancelled || w.Ended.Sub(w.Began) > replyPatience {
			return ""
		}
	case turnedAway(w):
		return Request(w) + " was redirected to a sign-in page"
	case w.Landed != "" && w.Failure != "" && !w.Cancelled:
		return Request(w) + " was redirected to a page that the application may not read, as a sign-in page would be"
	case w.Landed != "" && w.Channel == ui.ByBeacon:
		return Request(w) + " was redirected, perhaps to a sign-in page, and a beacon's answer cannot be read"
	case w.Status != 0:
		return ""
	}
	return fmt.Sprintf("%s got no answer (%s)", Request(w), w.Failure)
}

var passwordField = regexp.MustCompile(`(?i)<input[^>]+type\s*=\s*["']?password`)

func isSignInPage(html string) bool { return len(passwordField.FindAllString(html, 2)) == 1 }

func signs(address string) bool { return hasAny(addressWords(addressOf(address).Path), signing) }

// turnedAway reports whether a script's write was led to a sign-in page. Where a form leads, the screen shows.
func turnedAway(w ui.Write) bool {
	if w.Landed == "" || w.Channel == ui.ByForm || signs(w.URL) {
		return false
	}
	led := hasAny(addressWords(addressOf(w.Landed).Path), wordList("login signin logon sso authorize"))
	return led || w.LandedStatus == http.StatusUnauthorized || slices.ContainsFunc(w.Answers, isSignInPage)
}

// A refusal is an error in an answer whose status is good.
type refusal struct {
	text string
	// flat means that the answer says in so many words that the request failed.
	flat bool
}

func refusalOf(w ui.Write) (r refusal) {
	for _, answer := range w.Answers {
		var value any
		// Some protocols put a number before the JSON.
		if json.Unmarshal([]byte(strings.TrimLeft(answer, "0123456789")), &value) == nil {
			r = cmp.Or(r, refusalIn(value, 0))
		}
	}
	return r
}

// deepestRefusal reaches an operation's own errors, as in data.createOrder.userErrors.
const deepestRefusal = 2

func refusalIn(value any, depth int) (found refusal) {
	if depth > deepestRefusal {
		return found
	}
	switch v := value.(type) {
	case []any:
		for _, each := range v[:min(len(v), 8)] {
			found = cmp.Or(found, refusalIn(each, depth+1))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			switch name, word := strings.ToLower(key), strings.ToLower(fmt.Sprint(scalar(v[key]))); {
			case (name == "ok" || name == "success") && word == "false",
				(name == "status" || name == "result" || name == "type") && slices.Contains(wordList("error fail failed failure"), word):
				return refusal{cmp.Or(wordsIn(v["error"]), wordsIn(v["errors"]), wordsIn(v["message"]), key+": "+word), depth == 0}
			case strings.HasSuffix(name, "errors") || name == "error":
				found = cmp.Or(refusal{text: wordsIn(v[key])}, found)
			default:
				found = cmp.Or(found, refusalIn(v[key], depth+1))
			}
		}
	}
	return found
}

func scalar(value any) any {
	switch value.(type) {
	case string, bool:
		return value
	}
	return nil
}

// wordsIn is what an error's value says, or "" if it is no error.
func wordsIn(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case bool:
		return map[bool]string{true: "error: true"}[v]
	case float64:
		if v != 0 {
			return fmt.Sprint("error ", v)
		}
	case []any:
		if len(v) > 0 {
			return wordsIn(v[0])
		}
	case map[string]any:
		text := wordsIn(v["message"])
		for _, key := range slices.Sorted(maps.Keys(v)) {
			text = cmp.Or(text, wordsIn(v[key]))
		}
		return text
	}
	return ""
}

// quoted is a page's or a server's words, short enough for a message.
func quoted(text string) string { return fmt.Sprintf(`"%.300s"`, text) }

// AndFailure describes the first of some writes that went wrong, as a clause that ends a sentence; or is empty.
func AndFailure(writes []ui.Write) string {
	for _, w := range writes {
		if failure := failureOf(w); failure != "" {
			return ", and " + failure
		}
	}
	return ""
}

// Answered reports whether every write has been answered, and none has failed.
func Answered(writes []ui.Write) bool {
	return !slices.ContainsFunc(writes, func(w ui.Write) bool { return (w.Pending && w.Channel != ui.BySocket) || failureOf(w) != "" })
}
