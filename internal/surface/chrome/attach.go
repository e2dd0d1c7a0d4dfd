package chrome

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/cdp"
)

// approvalTime is how long a person has to allow the connection in their browser.
const approvalTime = 45 * time.Second

const howToAllow = "open chrome://inspect/#remote-debugging in Chrome 144 or later and tick the box, or start it with --remote-debugging-port and its own --user-data-dir"

// Attach connects to a person's running browser. The address is "auto", an
// http:// debugging address, or a ws:// one.
func Attach(ctx context.Context, address string, getenv func(string) string, scratch string) (*Browser, error) {
	ctx, cancel := context.WithTimeout(ctx, approvalTime)
	defer cancel()
	sockets, err := socketsAt(ctx, address, getenv)
	if err != nil {
		return nil, err
	}
	var transport cdp.Transport
	for _, socket := range sockets {
		if transport, err = cdp.Dial(ctx, socket); err == nil {
			break
		}
	}
	switch {
	case err != nil && (ctx.Err() != nil || strings.Contains(err.Error(), "403")):
		return nil, errors.New("the connection to the browser was not allowed; choose Allow in its prompt, and run again")
	case err != nil:
		return nil, fmt.Errorf("cannot reach the browser (%w); if it is running, %s", err, howToAllow)
	}
	folder, err := os.MkdirTemp(scratch, "browser-")
	if err != nil {
		transport.Close()
		return nil, err
	}
	b := newBrowser(cdp.New(transport), folder)
	b.visible, b.borrowed, b.remote = true, true, address != "auto"
	go func() {
		<-b.conn.Closed()
		b.finish()
	}()
	return b, nil
}

func socketsAt(ctx context.Context, address string, getenv func(string) string) ([]string, error) {
	switch {
	case address == "auto":
		return announcedSockets(getenv)
	case strings.HasPrefix(address, "ws://"), strings.HasPrefix(address, "wss://"):
		return []string{address}, nil
	case !strings.HasPrefix(address, "http://") && !strings.HasPrefix(address, "https://"):
		return nil, fmt.Errorf("--cdp is %q; give auto, or an address such as http://127.0.0.1:9222", address)
	}
	address = strings.TrimSuffix(address, "/")
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address+"/json/version", nil)
	if err != nil {
		return nil, err
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("no browser answers at %s (%w); %s", address, err, howToAllow)
	}
	defer reply.Body.Close()
	var version struct{ WebSocketDebuggerURL string }
	if json.NewDecoder(reply.Body).Decode(&version) == nil && version.WebSocketDebuggerURL != "" {
		return []string{version.WebSocketDebuggerURL}, nil
	}
	// A browser that asks its user about each connection serves no JSON.
	return []string{"ws" + strings.TrimPrefix(address, "http") + "/devtools/browser"}, nil
}

// announcedSockets reads the one file in which a browser says where it listens.
func announcedSockets(getenv func(string) string) ([]string, error) {
	var sockets []string
	for _, folder := range dataFolders(getenv) {
		data, _ := os.ReadFile(filepath.Join(folder, "DevToolsActivePort"))
		lines := strings.Fields(string(data))
		if len(lines) < 2 || !strings.HasPrefix(lines[1], "/") {
			continue
		}
		if port, err := strconv.Atoi(lines[0]); err == nil {
			sockets = append(sockets, fmt.Sprintf("ws://127.0.0.1:%d%s", port, lines[1]))
		}
	}
	if len(sockets) == 0 {
		return nil, errors.New("no running browser allows remote debugging; " + howToAllow)
	}
	return sockets, nil
}

// claim takes one of the person's own tabs: the only one that fits.
func (ts *tabSet) claim(ctx context.Context, fits func(id, url, title string) bool) error {
	s := ts.session
	targets, err := s.browser.targets(ctx)
	if err != nil {
		return err
	}
	var found []targetInfo
	for _, t := range targets {
		if t.Type == "page" && fits(t.TargetID, t.URL, t.Title) {
			found = append(found, t)
		}
	}
	if len(found) != 1 {
		return fmt.Errorf("%d of the browser's tabs fit; give the contract a start, or name one tab with --tab and text from its title or address", len(found))
	}
	// A tab has one task at a time, or an earlier one's scope would still fence it.
	s.locked(func() {
		for other := range s.browser.sessions {
			if t := other.tabByID(found[0].TargetID); t != nil {
				s.conn.Send("", "Target.detachFromTarget", cdp.Params{"sessionId": t.wire})
				other.dropTab(t)
			}
		}
	})
	return ts.adopt(ctx, found[0].TargetID, true)
}
