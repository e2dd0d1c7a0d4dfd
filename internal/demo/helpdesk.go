package demo

import (
	_ "embed"
	"fmt"
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

const (
	user     = "alice"
	password = "tulip-canal-42"
	cookie   = "helpdesk"
)

type ticket struct {
	Number                   int
	Subject, Priority, Owner string
}

var (
	priorities = []string{"Low", "Normal", "High"}
	backlog    = []ticket{
		{101, "New laptop for Priya", "Normal", ""},
		{102, "Wi-Fi drops in room 4", "High", ""},
	}
)

//go:embed pages.html
var source string

var pages = template.Must(template.New("").Parse(source))

type view struct {
	Title, User, Notice, Problem string
	Tickets                      []ticket
}

func (a *App) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", http.RedirectHandler("/tickets", http.StatusSeeOther))
	mux.HandleFunc("GET /login", func(w http.ResponseWriter, _ *http.Request) {
		render(w, http.StatusOK, "login", view{Title: "Welcome"})
	})
	mux.HandleFunc("POST /login", a.signIn)
	mux.HandleFunc("GET /tickets", a.signedIn(a.list))
	mux.HandleFunc("GET /tickets/new", a.signedIn(func(w http.ResponseWriter, _ *http.Request) {
		render(w, http.StatusOK, "new", view{Title: "New ticket", User: user})
	}))
	mux.HandleFunc("POST /tickets", a.signedIn(a.create))
	mux.HandleFunc("POST /tickets/{number}/take", a.signedIn(a.take))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		a.mu.Lock()
		defer a.mu.Unlock()
		mux.ServeHTTP(w, r)
	})
}

func render(w http.ResponseWriter, status int, page string, v view) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_ = pages.ExecuteTemplate(w, page, v) // fails only when the browser has left
}

func (a *App) record(format string, values ...any) {
	a.saw = append(a.saw, fmt.Sprintf(format, values...))
}

func (a *App) signIn(w http.ResponseWriter, r *http.Request) {
	if r.PostFormValue("user") != user || r.PostFormValue("password") != password {
		a.record("a sign-in was refused")
		render(w, http.StatusUnauthorized, "login", view{Title: "Welcome", Problem: "That username or password is wrong."})
		return
	}
	a.record("%s signed in", user)
	http.SetCookie(w, &http.Cookie{Name: cookie, Value: a.session, HttpOnly: true, SameSite: http.SameSiteStrictMode})
	http.Redirect(w, r, "/tickets", http.StatusSeeOther)
}

func (a *App) signedIn(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if c, err := r.Cookie(cookie); err != nil || c.Value != a.session {
			http.Redirect(w, r, "/login", http.StatusSeeOther)
			return
		}
		next(w, r)
	}
}

func (a *App) list(w http.ResponseWriter, r *http.Request) {
	v := view{Title: "Tickets", User: user, Tickets: a.tickets}
	if t := a.ticket(r.FormValue("created")); t != nil {
		v.Notice = fmt.Sprintf("Ticket %d was created.", t.Number)
	}
	if t := a.ticket(r.FormValue("taken")); t != nil {
		v.Notice = fmt.Sprintf("Ticket %d is yours.", t.Number)
	}
	render(w, http.StatusOK, "tickets", v)
}

func (a *App) ticket(number string) *ticket {
	for i, t := range a.tickets {
		if strconv.Itoa(t.Number) == number {
			return &a.tickets[i]
		}
	}
	return nil
}

func (a *App) create(w http.ResponseWriter, r *http.Request) {
	t := ticket{Number: a.tickets[len(a.tickets)-1].Number + 1, Subject: strings.TrimSpace(r.PostFormValue("subject")), Priority: r.PostFormValue("priority")}
	if t.Subject == "" || !slices.Contains(priorities, t.Priority) {
		render(w, http.StatusUnprocessableEntity, "new", view{Title: "New ticket", User: user, Problem: "A ticket needs a subject and a priority."})
		return
	}
	email := "off"
	if r.PostFormValue("notify") != "" {
		email = "on"
	}
	a.tickets = append(a.tickets, t)
	a.record("%s created ticket %d: %q, priority %s, email %s", user, t.Number, t.Subject, t.Priority, email)
	http.Redirect(w, r, fmt.Sprintf("/tickets?created=%d", t.Number), http.StatusSeeOther)
}

func (a *App) take(w http.ResponseWriter, r *http.Request) {
	t := a.ticket(r.PathValue("number"))
	if t == nil {
		http.NotFound(w, r)
		return
	}
	t.Owner = user
	a.record("%s took ticket %d: %q", user, t.Number, t.Subject)
	http.Redirect(w, r, fmt.Sprintf("/tickets?taken=%d", t.Number), http.StatusSeeOther)
}
