package chrome

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/cdp"
)

const handshakeTime = 10 * time.Second

// certificates decides on those that the browser does not trust by itself.
// A tab is asked to tell of them only once it may meet one that errand would accept.
type certificates struct {
	session *Session
	// noted has the origins that the caller has been told of.
	noted map[string]bool
	// refusal is the browser's error for the last one that was refused, during the step refusedAt.
	refusal   string
	refusedAt int
}

type certificateError struct {
	EventID               int
	ErrorType, RequestURL string
}

func (c *certificates) judgeCertificates(t *tab) {
	if t != nil && !t.judged {
		t.judged = true
		c.session.conn.Send(t.wire, "Security.enable", nil)
		c.session.conn.Send(t.wire, "Security.setOverrideCertificateErrors", cdp.Params{"override": true})
	}
}

// beforeRequest is called while a request is paused, and so before its connection is made.
func (c *certificates) beforeRequest(t *tab, address string) {
	if !t.judged && strings.HasPrefix(address, "https:") {
		if u, err := url.Parse(address); err == nil && isLoopback(u.Hostname()) {
			c.judgeCertificates(t)
		}
	}
}

func isLoopback(host string) bool {
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(host).IsLoopback()
}

// certificateFailed answers on a goroutine of its own, as it may have to ask the server.
func (c *certificates) certificateFailed(wire string, event certificateError) {
	s, trusted := c.session, c.session.settings.Trusted
	go func() {
		action, note := "continue", ""
		u, err := url.Parse(event.RequestURL)
		if err == nil {
			err = verifyServer(u, trusted)
		}
		switch {
		case err == nil:
		case u != nil && isLoopback(u.Hostname()):
			note = fmt.Sprintf("the certificate of %s is not trusted (%s), and was accepted as the server is on this machine", u.Host, event.ErrorType)
		default:
			action, note = "cancel", fmt.Sprintf("the certificate of %s was refused: %v", originOf(event.RequestURL), err)
		}
		s.locked(func() {
			if action == "cancel" {
				c.refusal, c.refusedAt = event.ErrorType, s.step
			}
			if note != "" && !c.noted[note] {
				c.noted[note] = true
				s.note(note)
			}
		})
		s.conn.Send(wire, "Security.handleCertificateError", cdp.Params{"eventId": event.EventID, "action": action})
	}()
}

// whyAborted is the failure of a navigation. To the browser, one whose certificate errand refused was merely cancelled.
func (c *certificates) whyAborted(failure string) string {
	if failure == "net::ERR_ABORTED" && c.refusal != "" && c.refusedAt == c.session.step {
		return c.refusal
	}
	return failure
}

// verifyServer shakes hands with the server, since the browser does not show the certificate that it doubts.
func verifyServer(u *url.URL, trusted []*x509.Certificate) error {
	if len(trusted) == 0 {
		return errors.New("the browser does not trust it; name its file, or its authority's, in browser.trust")
	}
	roots := x509.NewCertPool()
	for _, certificate := range trusted {
		roots.AddCert(certificate)
	}
	ctx, cancel := context.WithTimeout(context.Background(), handshakeTime)
	defer cancel()
	dialer := tls.Dialer{Config: &tls.Config{RootCAs: roots}}
	conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "443")))
	if err == nil {
		conn.Close()
		return nil
	}
	// The very certificate that was named is taken whichever host it names, as a hand-made one often names none.
	if doubt, ok := errors.AsType[*tls.CertificateVerificationError](err); ok && slices.ContainsFunc(trusted, doubt.UnverifiedCertificates[0].Equal) {
		return nil
	}
	return fmt.Errorf("browser.trust does not vouch for it (%w)", err)
}
