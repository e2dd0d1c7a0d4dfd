package pages_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

func TestAnAddressCarriesALogin(t *testing.T) {
	t.Parallel()
	const password = "p@ss/word#1"
	home, site := testkit.NewHome(t), testkit.NewSite(t, nil)
	site.Handle("/private", func(w http.ResponseWriter, r *http.Request) {
		if user, given, _ := r.BasicAuth(); user != "al" || given != password {
			w.Header().Set("WWW-Authenticate", "Basic")
			http.Error(w, "no", http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, `<body><script>fetch("/private").then((r) => document.body.append("Status " + r.status))</script>`)
	})
	contract := "goal: Enter\ninputs: {pw: {secret: true, pending: true}}\nsteps: [{wait: {text: Status 200}}]\nsuccess: {url: /private}\n" +
		"start: " + strings.Replace(site.URL, "//", "//al:{{pw}}@", 1) + "/private"
	if outcome := home.Run(t, contract, "--input", "pw="+password).Want(t, ""); strings.Contains(outcome.Stdout+outcome.Stderr, "word") {
		t.Errorf("the password shows:\n%s%s", outcome.Stdout, outcome.Stderr)
	}
	home.Run(t, contract, "--input", "pw=wrong-one").Want(t, api.NavigationFailed)
}

func TestAChallengeWithoutALoginLeavesThePageUsable(t *testing.T) {
	t.Parallel()
	home, site := fullHome(t), testkit.NewSite(t, map[string]string{
		"/": `<button onclick="saw('clicked')">Go on</button><script>fetch("/private").then((r) => document.body.append("Status " + r.status))</script>`,
	})
	site.Handle("/private", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", "Basic")
		http.Error(w, "no", http.StatusUnauthorized)
	})
	home.Run(t, "goal: Enter\nsteps: [{click: Go on}]\nsuccess: {text: Status 401}\nstart: "+site.URL).Want(t, "")
	site.Want(t, "clicked")
	home.Run(t, "goal: Enter\nsuccess: {url: /private}\nsteps: [reload]\nstart: "+site.URL+"/private").Want(t, api.NavigationFailed)
}
