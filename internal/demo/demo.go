// Package demo is a small helpdesk on loopback, and a contract that works in it.
//
// The application keeps its own record of what was done to it, so a task's
// result can be checked against something that is not errand.
package demo

import (
	"bytes"
	"crypto/rand"
	_ "embed"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"
)

//go:embed contract.yaml
var bundled []byte

// An App is a running helpdesk.
type App struct {
	URL string
	// Contract is the bundled one, in YAML, for this App's address.
	Contract []byte

	server *http.Server
	// session is the cookie of whoever has signed in.
	session string

	mu      sync.Mutex
	tickets []ticket
	saw     []string
}

// Start serves a fresh helpdesk on a free port.
func Start() (*App, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot serve the demo on loopback: %w", err)
	}
	app := &App{URL: "http://" + listener.Addr().String(), session: rand.Text(), tickets: slices.Clone(backlog)}
	app.Contract = bytes.ReplaceAll(bundled, []byte("http://helpdesk.test"), []byte(app.URL))
	app.server = &http.Server{Handler: app.routes(), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = app.server.Serve(listener) }() // ends with Close
	return app, nil
}

// Close stops serving.
func (a *App) Close() { a.server.Close() }

// Saw lists what the application recorded, in order.
func (a *App) Saw() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.saw)
}
