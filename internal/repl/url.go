package repl

import (
	"fmt"
	"net/url"
	"strings"
)

// parseURL gives the parts of JavaScript's URL.
func parseURL(address, base string) (map[string]string, error) {
	rest, hash, _ := strings.Cut(strings.TrimSpace(address), "#")
	u, err := url.Parse(rest)
	from, baseErr := url.Parse(base)
	if err == nil && baseErr == nil {
		u = from.ResolveReference(u)
	}
	if err != nil || baseErr != nil || u.Scheme == "" {
		return nil, fmt.Errorf("Invalid URL: %s", address) //nolint:staticcheck // Node's words
	}
	port, path := u.Port(), u.Opaque+u.EscapedPath()
	hostname := strings.ToLower(strings.TrimSuffix(u.Host, ":"+port))
	if port == map[string]string{"http": "80", "https": "443", "ws": "80", "wss": "443"}[u.Scheme] {
		port = ""
	}
	if path == "" && hostname != "" {
		path = "/"
	}
	if hash != "" {
		hash = "#" + hash
	}
	password, _ := u.User.Password()
	return map[string]string{
		"protocol": u.Scheme + ":", "username": u.User.Username(), "password": password, "hostname": hostname, "port": port,
		"pathname": path, "search": strings.ReplaceAll(u.RawQuery, " ", "%20"), "hash": hash,
	}, nil
}
