package mcp

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

const password = "Qu1et-harbour"

// A site is a helpdesk and a shop, which record every post.
type site struct {
	*testing.T
	url string
	// A post to /slow is announced on arrived, and answered after release.
	arrived chan struct{}
	release func()

	mu    sync.Mutex
	posts []string
	cart  []string
}

var sitePages = map[string]string{
	"/login": `<form method=post><label>Username <input name=user value=alice></label><label>Password <input name=pw type=password></label><button>Sign in</button></form>`,
	"/tickets/new": `<form method=post action=/tickets><label>Subject <input name=subject></label>
		<label>Priority <select name=priority><option>Low<option>High</select></label><button>Create ticket</button></form>`,
	"/slow":  `<form method=post><button>Order</button></form>`,
	"/after": `<p>Ordered</p><form method=post action=/done><button>Finish</button></form>`,
	"/done":  `<p>Finished</p>`,
	"/code":  `<form method=post action=/done><label>Code <input name=code></label><button>Finish</button></form>`,
}

// crowds are the words that fill each crowded page.
var crowds = []string{
	"Quarterly invoice for the northern warehouse",
	"渡邊様の請求書を確認，鳳梨酥禮盒訂單與寄送地址，배송지 추가",
	"9f86d081884c7d65 dGhpc0lzQVJhbmRvbVNpZ25hdHVyZQ",
}

func newSite(t *testing.T) *site {
	held := make(chan struct{})
	s := &site{T: t, arrived: make(chan struct{}, 8), release: sync.OnceFunc(func() { close(held) }), cart: []string{"Desk lamp", "Notebook"}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			fmt.Fprint(w, "<!doctype html><title>Shop</title>", s.page(r))
			return
		}
		next := s.post(r)
		if r.URL.Path == "/slow" {
			s.arrived <- struct{}{}
			<-held
		}
		http.Redirect(w, r, next, http.StatusSeeOther)
	}))
	t.Cleanup(server.Close)
	t.Cleanup(s.release)
	s.url = server.URL
	return s
}

func (s *site) post(r *http.Request) (next string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	item := r.PostFormValue("item")
	s.posts = append(s.posts, strings.TrimSpace(r.URL.Path+" "+r.PostForm.Encode()))
	s.cart = slices.DeleteFunc(s.cart, func(other string) bool { return other == item })
	return map[string]string{"/login": "/tickets", "/tickets": "/tickets/1?" + r.PostForm.Encode(), "/cart": "/cart", "/slow": "/after", "/done": "/done"}[r.URL.Path]
}

func (s *site) page(r *http.Request) (page string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch r.URL.Path {
	case "/tickets":
		return `<h1>Tickets</h1><a href=/tickets/new>New ticket</a>`
	case "/tickets/1":
		return `<p>Ticket created</p><table><tr><th>Subject<tr><td>` + html.EscapeString(r.FormValue("subject")) + `</table>`
	case "/cart":
		for _, item := range s.cart {
			page += fmt.Sprintf(`<li>%s <form method=post onsubmit="return !location.search.includes('ask') || confirm('Remove it?')"><button name=item value=%q>Remove</button></form>`, item, item)
		}
		return "<ul>" + page + `</ul><div id=banner role=dialog aria-modal=true hidden style="position:fixed;inset:0;background:#fff">
			<button onclick="sessionStorage.asked = banner.hidden = true">Accept cookies</button></div>
			<script>banner.hidden = !location.search.includes("banner") || !!sessionStorage.asked</script>`
	case "/orders":
		page = `<form><label>Status <select name=status><option value="">Any<option value=shipped>Shipped</select></label><button>Filter</button></form>
			<table><tr><th>Order<th>State<tr><td>17<td>shipped`
		if r.FormValue("status") != "shipped" {
			page += `<tr><td>18<td>open`
		}
		return page + "</table>"
	case "/crowd":
		which, _ := strconv.Atoi(r.URL.RawQuery)
		words := crowds[which]
		for i := range 200 {
			page += fmt.Sprintf(`<tr><td>%[1]d %[2]s<td><a href=/item/%[1]d>%[2]s %[1]d</a><td><input aria-label="%[2]s %[1]d" value="%[2]s"><td><button>Edit</button>`, i, words)
		}
		return fmt.Sprintf(`<script>document.title = %[1]q</script><p role=alert>%[1]s %[1]s</p><table>%[2]s</table>`, words+words, page)
	}
	return sitePages[r.URL.Path]
}

func (s *site) awaitOrder() {
	s.Helper()
	select {
	case <-s.arrived:
	case <-time.After(time.Minute):
		s.Fatal("no order arrived")
	}
}

func (s *site) wantPosts(want ...string) {
	s.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Equal(s.posts, want) {
		s.Errorf("the site got %q, want %q", s.posts, want)
	}
}
