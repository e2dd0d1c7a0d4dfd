package chrome

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/machine"
)

// When a connection that has been used before closes unanswered, the browser sends its request again, a write too.
// On a new connection it does not. Only a page of the browser's own can close the idle ones, so that a write gets a new one.
const (
	socketsPage = "chrome://net-internals/#sockets"
	closeIdle   = `chrome.send("closeIdleSockets"), true`
	// socketsPageTime is how long that page has to open; a policy may forbid it.
	socketsPageTime = 5 * time.Second
)

// connections keeps the browser from sending a write twice.
type connections struct {
	session *Session
	// careful is the last step whose writes are to go on new connections.
	careful int

	// turn is held while the hidden page opens or closes, and guards the rest. Without such a page, wire is empty.
	turn         sync.Mutex
	tried        bool
	target, wire string
}

// SendOnce implements ui.Resender.
func (c *connections) SendOnce() { c.session.locked(func() { c.careful = c.session.step }) }

// ExpectWrites begins to open the hidden page, which takes as long as several steps. Otherwise the first write opens it.
func (c *connections) ExpectWrites() { go c.page() }

func (c *connections) page() (wire string) {
	c.turn.Lock()
	defer c.turn.Unlock()
	if !c.tried {
		c.tried, c.wire = true, c.openPage()
	}
	return c.wire
}

func (c *connections) openPage() string {
	s := c.session
	ctx, cancel := context.WithTimeout(context.Background(), machine.Stretch(socketsPageTime))
	defer cancel()
	var reply struct{ Product, TargetID, SessionID string }
	// A headless shell has no such pages, and a person's own browser gets none.
	if s.browser.borrowed || s.conn.Do(ctx, "", "Browser.getVersion", nil, &reply) != nil || strings.HasPrefix(reply.Product, "Headless") {
		return ""
	}
	if s.conn.Do(ctx, "", "Target.createTarget", cdp.Params{"url": socketsPage, "browserContextId": s.context, "hidden": true, "background": true}, &reply) != nil {
		return ""
	}
	shown := false // an old browser knows no hidden pages
	s.locked(func() {
		shown, s.browser.hidden[reply.TargetID] = s.tabByID(reply.TargetID) != nil, true
	})
	c.target = reply.TargetID
	defer s.locked(func() { delete(s.browser.hidden, reply.TargetID) })
	if !shown && s.conn.Do(ctx, "", "Target.attachToTarget", cdp.Params{"targetId": reply.TargetID, "flatten": true}, &reply) == nil {
		for ; ctx.Err() == nil; time.Sleep(5 * time.Millisecond) { // nothing tells when its bindings are there
			if c.closeIdle(ctx, reply.SessionID) {
				return reply.SessionID
			}
		}
	}
	s.conn.Send("", "Target.closeTarget", cdp.Params{"targetId": reply.TargetID})
	return ""
}

// closePage must come before the session's context goes: that leaves a hidden page open, and the browser crashes on it a minute later.
func (c *connections) closePage(forGood bool) {
	c.turn.Lock()
	defer c.turn.Unlock()
	// The time begins only now, as a page that was still opening may have taken all of the caller's.
	ctx, cancel := context.WithTimeout(context.Background(), machine.Stretch(socketsPageTime))
	defer cancel()
	if c.target != "" {
		_ = c.session.conn.Do(ctx, "", "Target.closeTarget", cdp.Params{"targetId": c.target}, nil) // it may be gone already
	}
	c.tried, c.target, c.wire = forGood, "", ""
}

func (c *connections) closeIdle(ctx context.Context, wire string) bool {
	var reply struct{ Result struct{ Type string } }
	return c.session.conn.Do(ctx, wire, "Runtime.evaluate", cdp.Params{"expression": closeIdle}, &reply) == nil && reply.Result.Type == "boolean"
}

// renewal returns what to do before a write of this step leaves, or nil. It is called under the lock, and the result without.
func (c *connections) renewal() func() {
	if c.careful == 0 || c.careful != c.session.step {
		return nil
	}
	return func() {
		if wire := c.page(); wire != "" {
			ctx, cancel := context.WithTimeout(context.Background(), machine.Stretch(socketsPageTime))
			defer cancel()
			c.closeIdle(ctx, wire) // if it fails, a second sending may still be noticed
		}
	}
}
