package truth

import (
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/errand-gui/errand/internal/ui"
)

// A weight is how likely a write is to be the thing that an action was for.
type weight int

const (
	// incidental: its address says that it measures, polls, drafts or only asks.
	incidental weight = iota
	// tracking: a beacon or a socket to a stranger, or a report to one that holds a value.
	tracking
	// doubtful: a beacon, or a request to a stranger.
	doubtful
	principal
)

func wordList(words string) []string { return strings.Fields(words) }

// Words of addresses. Only those of measuring count anywhere in one; the others count in its last part.
var (
	measuring = wordList("analytics telemetry collect metrics rum pixel tracking tracker pageview")
	reporting = wordList("track identify beacon stats event log logs report vitals ping heartbeat poll keepalive presence typing")
	asking    = wordList("search suggest suggestions autocomplete lookup validate validation preview")
	drafting  = wordList("draft autosave")
	signing   = wordList("login signin logon logout signout sso authorize auth authenticate session sessions register signup password")
)

// safeMethods have a body, and by their definition change nothing.
var safeMethods = wordList("PROPFIND REPORT SEARCH QUERY")

var camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// tokens are a text's runs of letters and digits, in lower case.
func tokens(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) })
}

func addressWords(part string) []string {
	joined := strings.NewReplacer("sign_", "sign", "sign-", "sign", "log_in", "login", "log-in", "login", "log_out", "logout", "log-out", "logout")
	return tokens(camelHump.ReplaceAllString(joined.Replace(part), "$1 $2"))
}

func hasAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

func addressOf(address string) *url.URL {
	if u, err := url.Parse(address); err == nil {
		return u
	}
	return &url.URL{}
}

func lastWords(w ui.Write) []string {
	path := strings.TrimRight(addressOf(w.URL).Path, "/")
	return addressWords(path[strings.LastIndex(path, "/")+1:])
}

// isDraft reports whether a page posts, by script, to an address for drafts.
func isDraft(w ui.Write) bool {
	return w.Method == http.MethodPost && w.Channel != ui.ByForm && w.Channel != ui.BySocket && hasAny(lastWords(w), drafting)
}

// telling returns the values that a write would not hold by chance.
func telling(values []string) []string {
	return slices.DeleteFunc(slices.Clone(values), func(value string) bool { return len(value) < shortestTelling })
}

func weigh(w ui.Write, values []string) weight {
	if w.Channel == ui.ByForm || slices.Contains([]string{http.MethodPut, http.MethodPatch, http.MethodDelete}, w.Method) {
		return principal
	}
	u, last, carrying := addressOf(w.URL), lastWords(w), carriesAny(w, telling(values))
	measures := hasAny(addressWords(u.Path), measuring) || (w.Foreign && hasAny(tokens(u.Host), measuring))
	switch {
	case w.Channel == ui.BySocket && w.Foreign && !carrying:
		return tracking
	case w.Channel == ui.BySocket:
		return principal
	case hasAny(last, measuring) || hasAny(last, asking) || onlyQueries(w.Body) || slices.Contains(safeMethods, w.Method):
		return incidental
	case isDraft(w) && !w.Foreign && !w.Cancelled && carriesAny(w, values):
		return principal
	case isDraft(w) || (w.Foreign && measures):
		return incidental
	case carrying && w.Foreign && hasAny(last, reporting):
		return tracking
	case carrying:
		return principal
	case hasAny(last, reporting) || measures:
		return incidental
	case w.Channel == ui.ByBeacon && w.Foreign:
		return tracking
	case w.Channel == ui.ByBeacon || w.Foreign:
		return doubtful
	}
	return principal
}

// onlyQueries reports whether a body is a GraphQL query, which reads although it is posted.
func onlyQueries(body string) bool {
	var request struct{ Query string }
	if !strings.Contains(body, `"query"`) || json.Unmarshal([]byte(body), &request) != nil {
		return false
	}
	query := strings.TrimSpace(request.Query)
	return (strings.HasPrefix(query, "query") || strings.HasPrefix(query, "{")) && strings.HasSuffix(query, "}") && !strings.Contains(query, "mutation")
}

var (
	jsonEscapes   = regexp.MustCompile(`(\\u[0-9a-fA-F]{4}|\\[nrt])+`)
	formEscapes   = regexp.MustCompile(`(%[0-9a-fA-F]{2})+`)
	formsBoundary = regexp.MustCompile(`-+WebKitFormBoundary\w+`)
)

// spelt is a text's words with a space on either side of each, so that one is not found inside another.
func spelt(text string) string { return " " + strings.Join(tokens(text), " ") + " " }

// carried returns those of the values that a write holds, in a form, in JSON or in its address.
func carried(w ui.Write, values []string) []string {
	if len(values) == 0 {
		return nil
	}
	sent := w.Body + " " + addressOf(w.URL).RawQuery
	decoded := formEscapes.ReplaceAllStringFunc(sent, func(run string) string {
		text, _ := url.PathUnescape(run) // the pattern admits nothing malformed
		return text
	})
	fromJSON := func(run string) (text string) {
		_ = json.Unmarshal([]byte(`"`+run+`"`), &text) // likewise
		return text
	}
	// In plain JSON, what looks like a form's escape is the value's own.
	words := spelt(sent) + spelt(jsonEscapes.ReplaceAllStringFunc(sent, fromJSON)) + spelt(jsonEscapes.ReplaceAllStringFunc(decoded, fromJSON))
	return slices.DeleteFunc(slices.Clone(values), func(value string) bool {
		return len(tokens(value)) == 0 || !strings.Contains(words, spelt(value))
	})
}

func carriesAny(w ui.Write, values []string) bool { return len(carried(w, values)) > 0 }

func sameEndpoint(a, b ui.Write) bool {
	first, _, _ := strings.Cut(a.URL, "?")
	second, _, _ := strings.Cut(b.URL, "?")
	return a.Method == b.Method && first == second
}

func sameBody(a, b ui.Write) bool {
	return formsBoundary.ReplaceAllString(a.Body, "") == formsBoundary.ReplaceAllString(b.Body, "")
}

func withoutDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")
}
