package chrome

import (
	"net/url"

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
	AuthChallenge struct{ Source string }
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

func (nav *navigator) answerChallenge(wire string, c challenge) {
	answer := cdp.Params{"response": "Default"}
	if l := nav.logins[originOf(c.Request.URL)]; l != nil && c.AuthChallenge.Source != "Proxy" {
		password, _ := l.user.Password()
		if answer = (cdp.Params{"response": "ProvideCredentials", "username": l.user.Username(), "password": password}); l.tried == c.RequestID {
			answer = cdp.Params{"response": "CancelAuth"}
		}
		l.tried = c.RequestID
	}
	nav.session.conn.Send(wire, "Fetch.continueWithAuth", cdp.Params{"requestId": c.RequestID, "authChallengeResponse": answer})
}
