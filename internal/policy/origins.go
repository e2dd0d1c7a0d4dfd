package policy

import (
	"fmt"
	"net"
	"net/url"
	"strings"

	"golang.org/x/net/idna"
)

// An origin is a pattern. With no scheme it stands for both http and https.
type origin struct{ scheme, host, port string }

var defaultPorts = map[string]string{"http": "80", "https": "443"}

func parseOrigin(text string) (origin, error) {
	text = strings.TrimSpace(text)
	if !strings.Contains(text, "://") {
		text = "//" + text
	}
	u, err := url.Parse(strings.Replace(text, "//*.", "//wildcard-.", 1))
	// A star stands for whole labels only: *example.com would let in badexample.com.
	if err != nil || u.Hostname() == "" || (strings.Contains(u.Hostname(), "*") && u.Hostname() != "*") || (u.Scheme != "" && defaultPorts[u.Scheme] == "") {
		return origin{}, fmt.Errorf("%q is not an origin; write one such as https://example.com or *.example.com", strings.TrimPrefix(text, "//"))
	}
	host, wild := strings.CutPrefix(strings.ToLower(u.Hostname()), "wildcard-.")
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	if wild && strings.Contains(text, "//*.") {
		host = "*." + host
	} else if wild {
		host = "wildcard-." + host
	}
	if host != "*." {
		host = strings.TrimSuffix(host, ".")
	}
	o := origin{u.Scheme, host, u.Port()}
	if o.port == defaultPorts[o.scheme] {
		o.port = ""
	}
	return o, nil
}

// CheckOrigin reports whether text is an origin or a pattern of them.
func CheckOrigin(text string) error {
	_, err := parseOrigin(text)
	return err
}

func (o origin) covers(other origin) bool {
	if suffix, wild := strings.CutPrefix(o.host, "*"); (wild && !strings.HasSuffix(other.host, suffix)) || (!wild && o.host != other.host) {
		return false
	}
	return (o.scheme == "" || o.scheme == other.scheme) && (o.port == other.port || (other.port == "" && o.port == defaultPorts[other.scheme]))
}

// Covered reports whether any of the patterns covers the origin of an address.
func Covered(patterns []string, address string) bool {
	at, err := parseOrigin(Origin(address))
	if err != nil {
		return false
	}
	for _, pattern := range patterns {
		if o, err := parseOrigin(pattern); err == nil && o.covers(at) {
			return true
		}
	}
	return false
}

// Origin is the origin of an address, or its scheme alone if it has no host.
func Origin(address string) string {
	// What follows the host may be too odd to parse, and does not matter.
	scheme, rest, found := strings.Cut(strings.TrimPrefix(address, "blob:"), "://")
	if !found || strings.ContainsAny(scheme, ":/") {
		scheme, _, _ = strings.Cut(address, ":")
		return scheme + ":"
	}
	if end := strings.IndexAny(rest, `/\?#`); end >= 0 {
		rest = rest[:end]
	}
	return strings.ToLower(scheme) + "://" + rest[strings.LastIndex(rest, "@")+1:]
}

// DefaultOrigins is an address's origin, its https upgrade and its www. twin.
func DefaultOrigins(address string) (origins []string) {
	o, err := parseOrigin(Origin(address))
	if err != nil || o.scheme == "" {
		return []string{}
	}
	hosts := []string{o.host}
	if bare, www := strings.CutPrefix(o.host, "www."); www {
		hosts = append(hosts, bare)
	} else if net.ParseIP(o.host) == nil && strings.Contains(o.host, ".") {
		hosts = append(hosts, "www."+o.host)
	}
	for _, host := range hosts {
		if o.port != "" {
			host = net.JoinHostPort(host, o.port)
		} else if strings.Contains(host, ":") {
			host = "[" + host + "]"
		}
		if origins = append(origins, o.scheme+"://"+host); o.scheme == "http" {
			origins = append(origins, "https://"+host)
		}
	}
	return origins
}

// Resolve makes an address absolute. Without a page to start from, a bare host gets https, or http on this machine.
func Resolve(base, address string) (string, error) {
	address = strings.TrimSpace(address)
	from, err := url.Parse(base)
	if err != nil || (from.Host == "" && from.Scheme != "file") {
		from = &url.URL{}
		if host, _, _ := strings.Cut(address, "/"); !strings.Contains(address, "://") && !strings.HasPrefix(address, "about:") && host != "" {
			name, port, _ := strings.Cut(host, ":")
			if strings.Trim(port, "0123456789") == "" {
				scheme := "https://"
				if ip := net.ParseIP(name); name == "localhost" || ip != nil {
					scheme = "http://"
				}
				address = scheme + address
			}
		}
	}
	to, err := from.Parse(strings.ReplaceAll(address, `\`, "/"))
	if err != nil {
		// A stray percent sign is a browser's to forgive.
		to, err = from.Parse(strings.ReplaceAll(address, "%", "%25"))
	}
	if err != nil || to.Scheme == "" {
		return "", fmt.Errorf("%q is not an address; write it in full, such as https://example.com/page", address)
	}
	return to.String(), nil
}
