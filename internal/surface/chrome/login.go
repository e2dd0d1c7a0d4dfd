package chrome

import (
	"cmp"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/cdp"
)

// A login is a name and a password for HTTP authentication.
type login struct {
	user *url.Userinfo
	// tried is the request that it was last given for. If that one is challenged again, it is wrong.
	tried string
}

type challenge struct {
	RequestID     string
	Request       struct{ URL string }
	AuthChallenge struct{ Source, Origin string }
}

// takeLogin returns an address without its name and password, which it keeps for that origin.
// A page that has them in its address can make no request of its own.
func (nav *navigator) takeLogin(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.User == nil {
		return address
	}
	if nav.logins == nil {
		nav.logins = map[string]*login{}
	}
	user := u.User
	u.User = nil
	nav.logins[originOf(u.String())] = &login{user: user}
	return u.String()
}

// proxyLogins reads the names and passwords in an environment's proxies, which the browser itself ignores. The key is proxyHost.
func proxyLogins(env []string) map[string]*login {
	logins := map[string]*login{}
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if u := parseProxy(value); u.User != nil && slices.Contains([]string{"http_proxy", "https_proxy", "all_proxy"}, strings.ToLower(name)) {
			logins[proxyHost(value)] = &login{user: u.User}
		}
	}
	return logins
}

func parseProxy(text string) *url.URL {
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	u, _ := url.Parse(text) // then it has no login
	return cmp.Or(u, &url.URL{})
}

func proxyHost(text string) string {
	u := parseProxy(text)
	return net.JoinHostPort(strings.ToLower(u.Hostname()), cmp.Or(u.Port(), map[string]string{"https": "443"}[u.Scheme], "80"))
}

func (nav *navigator) answerChallenge(wire string, c challenge) {
	// The browser's own prompt keeps all input from the page, so it is only for a person who can answer it.
	answer := cdp.Params{"response": "CancelAuth"}
	if nav.session.browser.visible {
		answer["response"] = "Default"
	}
	l := nav.logins[originOf(c.Request.URL)]
	if c.AuthChallenge.Source == "Proxy" {
		l = nav.session.browser.proxies[proxyHost(c.AuthChallenge.Origin)]
	}
	if l != nil {
		password, _ := l.user.Password()
		if answer = (cdp.Params{"response": "ProvideCredentials", "username": l.user.Username(), "password": password}); l.tried == c.RequestID {
			answer = cdp.Params{"response": "CancelAuth"}
		}
		l.tried = c.RequestID
	}
	nav.session.conn.Send(wire, "Fetch.continueWithAuth", cdp.Params{"requestId": c.RequestID, "authChallengeResponse": answer})
}
