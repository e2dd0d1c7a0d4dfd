package ui

import (
	"context"

	"github.com/errand-gui/errand/internal/contract"
)

// A Surface is something that can be observed and acted on. Any method may
// return *Lost, *OutOfScope, *DialogOpen or ErrTakeover.
type Surface interface {
	Observe(ctx context.Context, q Query) (*Snapshot, error)
	// Wait returns when something may have changed since the last Observe began.
	Wait(ctx context.Context)
	// Prepare makes an action ready without causing it: it scrolls, focuses and
	// checks that the control is reachable and unchanged. It returns *NotReady if not.
	Prepare(ctx context.Context, a Action) (Prepared, error)
	// Read returns a node's content: a string, a []string or a Table.
	Read(ctx context.Context, n *Node) (any, error)
}

// A Table is the text of a table's visible cells. A header may be empty.
type Table struct {
	Head []string
	Rows [][]string
}

// A Prepared action is either sent or dropped, once.
type Prepared interface {
	// Send returns *NotReady only if it is sure that nothing reached the application.
	Send(ctx context.Context) (Receipt, error)
	Drop(ctx context.Context)
}

// A Sweeper scrolls through lazy and virtual lists.
type Sweeper interface {
	// Sweep scrolls one step on. When there is no more to see, it puts
	// everything back and returns false.
	Sweep(ctx context.Context, restart bool) (bool, error)
}

// A Load is how the latest navigation of the current tab went.
type Load struct {
	// Serial grows with each navigation that ends, well or not.
	Serial  int64
	Pending bool
	URL     string
	Status  int
	Failure string // the network's error, if the page did not load
	// Posted and Redirected tell whether asking for URL again would repeat the action.
	Posted, Redirected bool
}

// A Navigator has addresses and tabs. Its moves return once they have begun.
type Navigator interface {
	// Navigate carries out goto, new_tab, back, forward, reload or close_tab.
	// It returns *NotReady if there is nowhere to go.
	Navigate(ctx context.Context, op contract.Op, url string) error
	Load() Load
	StopLoading(ctx context.Context)
	Tabs(ctx context.Context) ([]Tab, error)
	SwitchTab(ctx context.Context, id string) error
	Resize(ctx context.Context, width, height int) error
}

// A Tab is one of a task's tabs.
type Tab struct {
	ID, URL, Title string
	Current        bool
}

// A Fence keeps a surface inside a scope.
type Fence interface {
	// Guard starts a stretch of work, and ends a takeover. With release, it
	// sends the request that was stopped, if the scope now allows it.
	Guard(ctx context.Context, allows func(url string) bool, release bool) error
}

// Dialogs answers a dialog that was reported as *DialogOpen.
type Dialogs interface {
	Answer(ctx context.Context, answer contract.Dialog) error
}

// A Download is a file that the surface is receiving.
type Download struct {
	// Name is the server's suggestion, and is not to be trusted.
	Name, Path   string
	Done, Failed bool
	// Status is that of the request whose answer the page made the file from, if it did.
	Status int
}

// Downloads receives files into a private folder.
type Downloads interface {
	// AwaitDownload claims the next download, until release is called.
	AwaitDownload(ctx context.Context) (release func(), err error)
	// Download returns the claimed one, or nil before it begins.
	Download() *Download
}

// A Camera takes pictures of the window, as PNG.
type Camera interface {
	// Capture also returns how many pixels of the picture make one unit of a Box.
	Capture(ctx context.Context) (png []byte, scale float64, err error)
}

// An Exporter gives the page as pdf, md or html, or its console as log.
type Exporter interface {
	Export(ctx context.Context, format string) ([]byte, error)
}
