package ui

import (
	"context"
	"crypto/x509"
	"time"

	"github.com/errand-gui/errand/internal/contract"
)

// A FaultKind says what went wrong in a page. The earlier kinds are likelier to be a cause.
type FaultKind int

// The kinds of fault.
const (
	Exception FaultKind = iota
	FailedRequest
	ConsoleError
)

// A Fault is one error of a page in scope. Its text is whole, so that a secret in it can still be found.
type Fault struct {
	Kind FaultKind
	Text string
	// Args follow the text, or take the place of its %s and the like.
	Args []string
	// Source is the script and the line, if they are known.
	Source string
	// Origin is the page's. It is left out of addresses only after masking, as a secret may be a URL.
	Origin string
	At     time.Time
}

// Faults tells of the errors that pages have.
type Faults interface {
	// TakeFaults returns those since the last call, and how many more there were than could be kept. It asks the page nothing.
	TakeFaults() (faults []Fault, more int)
}

// An ErrorCount is how many faults a task has met, and the first of them.
type ErrorCount struct {
	Count int    `json:"count"`
	First string `json:"first,omitempty"`
}

// Settings are what pages and servers are told of the browser. The zero value is the usual browser.
type Settings struct {
	Locale, Timezone, ColorScheme string
	Device                        contract.Device
	// Headers go with each request that MaySend allows. Its note, if any, is for the caller.
	Headers map[string]string
	MaySend func(url string) (allowed bool, note string)
	// Trusted are certificates to accept, or their authorities'.
	Trusted []*x509.Certificate
}

// An Emulator can pass for another browser.
type Emulator interface {
	// Emulate replaces the settings. It returns *Rejected for one that the browser does not take.
	Emulate(ctx context.Context, settings Settings) error
}

// A PagePicture shows more than the window does.
type PagePicture struct {
	PNG []byte
	// Scale is as for a [Camera]. X and Y are where the window's corner lies in the page.
	Scale, X, Y float64
	// CutAt is how much of its height is shown, of a page that is too large.
	CutAt int
}

// A PageCamera takes pictures of the whole page.
type PageCamera interface {
	CapturePage(ctx context.Context) (PagePicture, error)
}
