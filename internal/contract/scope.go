package contract

import (
	"errors"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

var scopeShape = shape{
	what: "a map such as {origins: [https://example.com], effects: [none, local, submit]}",
	keys: []string{"origins", "programs", "actions", "effects", "read", "write", "labels", "confirm_risky"},
	hints: synonyms(map[string]string{
		"origins": "domains hosts urls sites allow", "actions": "operations ops",
		"read": "uploads", "write": "downloads", "programs": "apps",
	}),
}

func (r *reader) scope(v value) (s Scope) {
	fields, _ := r.fields(v, scopeShape)
	folder := func(v value) string {
		text, _ := r.fixed(v, "a folder")
		return text
	}
	for _, f := range fields {
		switch f.key {
		case "origins":
			s.Origins = each(f, r.origin)
		case "programs":
			s.Programs = each(f, func(v value) string {
				text, _ := r.fixed(v, "a program")
				return text
			})
		case "actions":
			s.Actions = each(f, func(v value) Op { return oneOf(r, v, "operation", Ops, stepShape.hints) })
		case "effects":
			s.Effects = each(f, r.effect)
		case "read":
			s.Read = each(f, folder)
		case "write":
			s.Write = each(f, folder)
		case "labels":
			s.Labels = each(f, func(v value) string {
				text, _ := r.text(v)
				return text
			})
		case "confirm_risky":
			s.ConfirmRisky = r.boolean(f)
		}
	}
	return s
}

// each never returns nil, since an empty list in a scope allows nothing.
func each[T any](v value, read func(value) T) []T {
	out := []T{}
	for _, item := range v.list() {
		out = append(out, read(item))
	}
	return out
}

var (
	originParts = regexp.MustCompile(`^(?:([^:/]*)://)?(\[[^\]]*\]|[^:/?#]*)(?::([^/?#]*))?(.*)$`)
	hostName    = regexp.MustCompile(`^(\*\.)?[\pL\pM\pN_-]+(\.[\pL\pM\pN_-]+)*\.?$`)
)

func (r *reader) origin(v value) string {
	text, ok := r.fixed(v, "an origin")
	if !ok {
		return ""
	}
	const forms = "write it as https://example.com, http://localhost:3000 or \"*.example.com\""
	m := originParts.FindStringSubmatch(text)
	if m == nil || strings.Contains(text, "@") {
		r.fail(v, "not an origin; %s", forms) // not shown: it may hold a password
		return ""
	}
	scheme, host, port, rest := strings.ToLower(m[1]), m[2], m[3], m[4]
	number, err := strconv.ParseUint(port, 10, 16)
	switch {
	case scheme == "file":
		r.fail(v, "files have no origin; list their folder in `scope.read`")
	case host == "*":
		r.fail(v, "`*` alone is not allowed; list each origin, or a domain's subdomains as \"*.example.com\"")
	case scheme != "http" && scheme != "https" && strings.Contains(text, "://"),
		!hostName.MatchString(host) && !isIPv6(host),
		port != "" && (err != nil || number == 0),
		strings.HasSuffix(strings.TrimSuffix(text, rest), ":"):
		r.fail(v, "%s is not an origin; %s", r.show(text), forms)
	case rest != "" && rest != "/":
		r.fail(v, "an origin has no path; write %s", r.show(strings.TrimSuffix(r.redact(text), r.redact(rest))))
	}
	return strings.TrimSuffix(text, "/")
}

func isIPv6(host string) bool {
	addr, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return err == nil && addr.Is6()
}

var (
	urlScheme = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]*):`)
	// A browser would take these for a path or a scheme.
	bareHost = regexp.MustCompile(`^(www\.|(localhost|\d+(\.\d+){3})(/|$)|[\w.-]+:\d+(/|$))`)
)

// url reads an address. Messages do not show it, as it may hold a token.
func (r *reader) url(v value, use Use, relative bool) string {
	text, ok := r.template(v, "a URL")
	if !ok {
		return ""
	}
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "{{") {
		return text
	}
	scheme := strings.ToLower(strings.TrimSuffix(urlScheme.FindString(text), ":"))
	switch {
	case v.isBool():
		r.fail(v, "expected a URL, such as /settings or about:blank")
	case bareHost.MatchString(text), scheme == "" && use == UseStart && (!relative || text[0] != '/'):
		r.fail(v, "the URL has no scheme and host; start it with https:// or http:// (or file:// for a local page)")
	case scheme == "http", scheme == "https":
		// Only the part up to the host: browsers forgive much in the rest.
		host := originParts.FindStringSubmatch(text)
		if host == nil {
			r.fail(v, "the URL holds a line break; write it on one line")
		} else if front := strings.TrimSuffix(text, host[4]); !hasPlaceholder(front) {
			if u, err := url.Parse(front); err != nil || u.Hostname() == "" {
				r.fail(v, "the URL's host or port is not valid; write it as https://example.com/path")
			}
		}
	case scheme != "" && scheme != "file" && scheme != "about" && scheme != "blob" && scheme != "data":
		r.fail(v, "errand does not open URLs of this scheme; use https://, http:// or file://")
	}
	r.note(v, use, text)
	return text
}

func (r *reader) path(v value, use Use) string {
	if v.isBool() {
		r.fail(v, "expected a file's path")
		return ""
	}
	text, ok := r.template(v, "a file's path")
	if strings.ContainsFunc(text, func(c rune) bool { return c < ' ' }) {
		r.fail(v, `the path holds a control character; write backslashes in single quotes, as in 'out\new.txt', or use /`)
	}
	if ok {
		r.note(v, use, text)
	}
	return text
}

// note keeps a URL or a path for Options.Literal.
func (r *reader) note(v value, use Use, text string) {
	if !hasPlaceholder(text) {
		v.node = &node{text: text}
		r.literals = append(r.literals, literal{v, use})
	}
}

const sessionPattern = `^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9_-])?$`

var (
	sessionName   = regexp.MustCompile(sessionPattern)
	windowsDevice = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// CheckSession says why a name cannot be a session's, which becomes a file name.
func CheckSession(name string) error {
	switch {
	case !sessionName.MatchString(name):
		return errors.New("a session's name becomes a file name; use up to 64 ASCII letters, digits, -, _ and inner dots, starting with a letter or digit")
	case windowsDevice.MatchString(name):
		return errors.New("a session's name becomes a file name, and Windows reserves this one; choose another")
	}
	return nil
}
