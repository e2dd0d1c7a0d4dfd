package source

import (
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
)

var (
	originParts = regexp.MustCompile(`^(?:([^:/]*)://)?(\[[^\]]*\]|[^:/?#]*)(?::([^/?#]*))?(.*)$`)
	hostName    = regexp.MustCompile(`^(\*\.)?[\pL\pM\pN_-]+(\.[\pL\pM\pN_-]+)*\.?$`)
)

func (r *Reader) Origin(v Value) string {
	text, ok := r.Fixed(v, "an origin")
	if !ok {
		return ""
	}
	const forms = "write it as https://example.com, http://localhost:3000 or \"*.example.com\""
	m := originParts.FindStringSubmatch(text)
	if m == nil || strings.Contains(text, "@") {
		r.Fail(v, "not an origin; %s", forms) // not shown: it may hold a password
		return ""
	}
	scheme, host, port, rest := strings.ToLower(m[1]), m[2], m[3], m[4]
	number, err := strconv.ParseUint(port, 10, 16)
	switch {
	case scheme == "file":
		r.Fail(v, "files have no origin; list their folder in `scope.read`")
	case host == "*":
		r.Fail(v, "`*` alone is not allowed; list each origin, or a domain's subdomains as \"*.example.com\"")
	case scheme != "http" && scheme != "https" && strings.Contains(text, "://"),
		!hostName.MatchString(host) && !isIPv6(host),
		port != "" && (err != nil || number == 0),
		strings.HasSuffix(strings.TrimSuffix(text, rest), ":"):
		r.Fail(v, "%s is not an origin; %s", r.Show(text), forms)
	case rest != "" && rest != "/":
		r.Fail(v, "an origin has no path; write %s", r.Show(strings.TrimSuffix(r.Redact(text), r.Redact(rest))))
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

// URL reads an address. Messages do not show it, as it may hold a token.
func (r *Reader) URL(v Value, use contract.Use, relative bool) string {
	text, ok := r.Template(v, "a URL")
	if !ok {
		return ""
	}
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "{{") {
		return text
	}
	scheme := strings.ToLower(strings.TrimSuffix(urlScheme.FindString(text), ":"))
	switch {
	case v.IsBool():
		r.Fail(v, "expected a URL, such as /settings or about:blank")
	case bareHost.MatchString(text), scheme == "" && use == contract.UseStart && (!relative || text[0] != '/'):
		r.Fail(v, "the URL has no scheme and host; start it with https:// or http:// (or file:// for a local page)")
	case scheme == "http", scheme == "https":
		// Only the part up to the host: browsers forgive much in the rest.
		host := originParts.FindStringSubmatch(text)
		if host == nil {
			r.Fail(v, "the URL holds a line break; write it on one line")
		} else if front := strings.TrimSuffix(text, host[4]); !contract.HasPlaceholder(front) {
			if u, err := url.Parse(front); err != nil || u.Hostname() == "" {
				r.Fail(v, "the URL's host or port is not valid; write it as https://example.com/path")
			}
		}
	case scheme != "" && scheme != "file" && scheme != "about" && scheme != "blob" && scheme != "data":
		r.Fail(v, "errand does not open URLs of this scheme; use https://, http:// or file://")
	}
	r.Note(v, use, text)
	return text
}

func (r *Reader) Path(v Value, use contract.Use) string {
	if v.IsBool() {
		r.Fail(v, "expected a file's path")
		return ""
	}
	text, ok := r.Template(v, "a file's path")
	if strings.ContainsFunc(text, func(c rune) bool { return c < ' ' }) {
		r.Fail(v, `the path holds a control character; write backslashes in single quotes, as in 'out\new.txt', or use /`)
	}
	if ok {
		r.Note(v, use, text)
	}
	return text
}
