package checking_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"log"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/api"
)

const describing = `<meta name=viewport content="width=device-width"><button onclick="saw(navigator.language, (1234.5).toLocaleString(), Intl.DateTimeFormat().resolvedOptions().timeZone,
	matchMedia('(prefers-color-scheme: dark)').matches, matchMedia('(pointer: coarse)').matches, innerWidth, devicePixelRatio, /iPhone/.test(navigator.userAgent)); show('Told')">Tell</button>`

func TestSettings(t *testing.T) {
	story := stories(t)
	const tell = "steps: [{click: Tell}]\nsuccess: [{text: Told}]\n"
	story("they hold for one task of a session", pages{"/": describing}, func(t *testing.T, w world) {
		w.run("", tell, "--session", "dressed")
		w.run("", tell+"browser: {locale: de-DE, timezone: Asia/Tokyo, color_scheme: dark, device: iPhone SE}", "--session", "dressed")
		w.run("", tell, "--session", "dressed")
		usual := w.Saw()[0]
		w.Want(t, usual, "de-DE 1.234,5 Asia/Tokyo true true 375 2 true", usual)
	})

	story("a frame of another site has them, on a page that a phone shrinks", pages{
		"/": `<p style="height: 300px"></p><iframe src="$OTHER/inner" style="margin-left: 600px"></iframe>`, "/inner": describing,
	}, func(t *testing.T, w world) {
		w.run("", tell+"scope: {origins: [$URL, $OTHER]}\nbrowser: {locale: fr-CA, timezone: America/Halifax, device: phone, viewport: 400x700}")
		has(t, w.Saw(), "fr-CA", "America/Halifax", "true]")
	})

	story("headers stay in scope", pages{"/": `<script src=/at.js?script></script><img src="$OTHER/at.js?image"><iframe src=/away?frame></iframe>
		<button onclick="Promise.allSettled([loaded, fetch('/at.js?fetch'), fetch('/away?data', {mode: 'no-cors'}), fetch('/away?post', {mode: 'no-cors', method: 'POST', body: 'x'}),
			new Promise(done => { const i = new Image(); i.onerror = done; i.src = '$OTHER/back?returned' })]).then(() => show('Fetched'))">Fetch</button>
		<a href=/away?page>Leave</a><script>const loaded = new Promise(done => onload = done)</script>`,
	}, func(t *testing.T, w world) {
		w.Handle("/at.js", func(rw http.ResponseWriter, r *http.Request) {
			where := map[bool]string{true: "in", false: "out"}["http://"+r.Host == w.URL]
			w.Record(strings.Join(strings.Fields(where+" "+r.URL.RawQuery+" "+r.Header.Get("X-Preview")+" "+r.Header.Get("Authorization")), " "))
			rw.Header().Set("Content-Type", "text/html")
		})
		for path, origin := range map[string]string{"/away": w.Other, "/back": w.URL} {
			w.Handle(path, func(rw http.ResponseWriter, r *http.Request) {
				http.Redirect(rw, r, origin+"/at.js?"+r.URL.RawQuery, http.StatusTemporaryRedirect)
			})
		}
		const token = "spelt-out-9917"
		o := w.run(api.OutOfScope, `inputs: {pass: {env: PASS}}
browser: {headers: {X-Preview: "{{pass}}", Authorization: Bearer `+token+`}}
steps: [{click: Fetch, expect: {text: Fetched}}, {click: Leave}]
success: [{url: at.js}]`)
		sent := " " + secret + " Bearer " + token
		want := []string{"in fetch" + sent, "in returned" + sent, "in script" + sent, "out data", "out frame", "out image", "out post"}
		if got := slices.Sorted(slices.Values(w.Saw())); !slices.Equal(got, want) {
			t.Errorf("the site saw %q, want %q", got, want)
		}
		lacks(t, w.home.Errand(t, "report", o.TaskID, "-o", "-").Stdout, secret, token)
		w.storesNo(token)
	})

	story("a session's next task sends none", pages{}, func(t *testing.T, w world) {
		w.Handle("/", func(rw http.ResponseWriter, r *http.Request) {
			w.Record(r.Header.Get("X-Preview") + ".")
			w.Page(rw, "Ready")
		})
		const ready = "steps: [{wait: {text: Ready}}]\nsuccess: [{text: Ready}]\n"
		w.run("", ready+"browser: {headers: {X-Preview: on}}", "--session", "headed")
		w.run("", ready, "--session", "headed")
		w.Want(t, "on.", ".")
	})
}

// authority makes a certificate of its own, and a server at the address with one that it has signed.
func authority(t *testing.T, ip net.IP) (certificate, url string) {
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(err)
	from, until := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	root := &x509.Certificate{SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: "Test authority"}, NotBefore: from, NotAfter: until, IsCA: true, BasicConstraintsValid: true}
	leaf := &x509.Certificate{SerialNumber: big.NewInt(2), Subject: pkix.Name{CommonName: "Test server"}, NotBefore: from, NotAfter: until, IPAddresses: []net.IP{ip}}
	rootDER, err := x509.CreateCertificate(rand.Reader, root, root, key.Public(), key)
	must(err)
	leafDER, err := x509.CreateCertificate(rand.Reader, leaf, root, key.Public(), key)
	must(err)
	listener, err := net.Listen("tcp", net.JoinHostPort(ip.String(), "0"))
	must(err)
	server := &httptest.Server{Listener: listener, TLS: &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{leafDER}, PrivateKey: key}}}}
	server.Config = &http.Server{ErrorLog: log.New(io.Discard, "", 0), Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, `<body><script>fetch("/data").then(() => document.body.append("Secure"))</script>`)
	})}
	server.StartTLS()
	t.Cleanup(server.Close)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: rootDER})), server.URL
}

func TestCertificates(t *testing.T) {
	story := stories(t)
	const secure = "steps: [{wait: {text: Secure}}]\nsuccess: [{text: Secure}]\nstart: "
	story("on loopback one is accepted, with a note", nil, func(t *testing.T, w world) {
		_, url := authority(t, net.IPv4(127, 0, 0, 1))
		if o := w.run("", secure+url); len(o.Notes) != 1 || !strings.Contains(o.Notes[0], "was accepted") {
			t.Errorf("notes: %q", o.Notes)
		}
	})

	story("elsewhere only what trust names", nil, func(t *testing.T, w world) {
		addresses, _ := net.InterfaceAddrs()
		at := slices.IndexFunc(addresses, func(a net.Addr) bool {
			own, ok := a.(*net.IPNet)
			return ok && own.IP.To4() != nil && own.IP.IsGlobalUnicast()
		})
		if at < 0 {
			t.Skip("this machine has no address but loopback")
		}
		ip := addresses[at].(*net.IPNet).IP
		w.home.Env = append(w.home.Env, "no_proxy="+ip.String(), "NO_PROXY="+ip.String())
		own, url := authority(t, ip)
		other, _ := authority(t, net.IPv4(127, 0, 0, 1))
		w.home.Write(t, "own.pem", "\ufeff"+strings.ReplaceAll(own, "\n", "\r\n"))
		w.home.Write(t, "other.pem", other)
		has(t, w.run(api.NavigationFailed, secure+url).Message, "ERR_CERT_AUTHORITY_INVALID")
		o := w.run(api.NavigationFailed, secure+url+"\nbrowser: {trust: other.pem}")
		has(t, o.Stdout, "ERR_CERT_AUTHORITY_INVALID", "browser.trust does not vouch for it")
		if o := w.run("", secure+url+"\nbrowser: {trust: own.pem}"); len(o.Notes) > 0 {
			t.Errorf("notes: %q", o.Notes)
		}
	})

	story("a file that holds none is refused", nil, func(t *testing.T, w world) {
		w.home.Write(t, "key.pem", "-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----\n")
		o := w.home.Run(t, "goal: g\n"+secure+w.URL+"\nbrowser: {trust: key.pem}")
		has(t, o.Stdout, `"status":"refused"`, "holds no certificate")
	})
}
