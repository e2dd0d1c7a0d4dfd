package script

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/surface/chrome"
	"github.com/errand-gui/errand/internal/ui"
)

type expectation struct {
	// Event is download or filechooser. Off stops waiting for it.
	Event string
	Off   bool
}

// expect claims the next download or file chooser.
func (c transfers) expect(ctx context.Context, e expectation) (any, error) {
	if e.Event == "filechooser" {
		c.tab.AwaitChooser(!e.Off)
		return nil, nil
	}
	if c.Page.Browser().Borrowed() {
		return nil, errors.New("downloads in the user's own browser are not offered to scripts; use a contract's download step")
	}
	_, err := c.tab.AwaitDownload(ctx)
	return nil, err
}

// A downloadRef is what a script holds of a download.
type downloadRef struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// download returns the claimed download once it begins. Given one, it returns its path once it is whole, or null if it failed.
func (c transfers) download(_ context.Context, ref downloadRef) (any, error) {
	latest := c.tab.Download()
	if ref.ID == "" {
		if latest == nil {
			return nil, notYet("no download has begun")
		}
		return downloadRef{filepath.Base(latest.Path), policy.SafeName(latest.Name)}, nil
	}
	received := filepath.Join(c.tab.Folder(), filepath.Base(ref.ID))
	kept := filepath.Join(received+".kept", policy.SafeName(ref.Name))
	if _, err := os.Stat(kept); err == nil {
		return kept, nil
	}
	current := latest != nil && latest.Path == received
	if current && latest.Failed {
		return nil, nil
	}
	if _, err := os.Stat(received); err != nil || (current && !latest.Done) {
		return nil, notYet("the download is not whole yet")
	}
	return kept, errors.Join(os.MkdirAll(filepath.Dir(kept), 0o700), os.Rename(received, kept))
}

type mediaWish struct {
	locator
	// At takes the element under a point instead.
	At *chrome.Point
}

// saveMedia has the page download the picture, sound, video or linked file of an element.
func (c transfers) saveMedia(ctx context.Context, wish mediaWish) (any, error) {
	if wish.At != nil {
		h, err := c.under(ctx, *wish.At, hitWish{})
		if err != nil {
			return nil, err
		}
		if len(h.frames) > 0 {
			return nil, errors.New("the point is in a frame; use frameLocator(…).locator(…).downloadMedia()")
		}
		wish.Chains = chainTo(h.Node.ID)
	}
	found, err := c.one(ctx, wish.locator, map[string]any{"read": "media"})
	if err != nil {
		return nil, err
	}
	address, _ := found.Value.(string)
	if address == "" {
		return nil, errors.New("the element has no picture, sound, video or link to download")
	}
	if !strings.HasPrefix(address, "data:") {
		err = c.checkURL(address)
	}
	if err == nil {
		err = c.begin(ctx, ui.Action{Kind: aside})
	}
	var outcome struct{ Why string }
	if err == nil {
		c.sent = true
		err = c.tab.CallIn(ctx, found.frame, "saveMedia", map[string]string{"url": address}, &outcome)
	}
	if outcome.Why != "" {
		return nil, fmt.Errorf("the file is %s", outcome.Why)
	}
	if errors.As(err, new(*ui.NotReady)) { // a download begins like a navigation
		return nil, nil
	}
	return nil, err
}

// chooser succeeds once the claimed file chooser has opened.
func (c transfers) chooser(context.Context, none) (any, error) {
	open, multiple := c.tab.Chooser()
	if !open {
		return nil, notYet("no file chooser has opened")
	}
	c.tab.AwaitChooser(false)
	return multiple, nil
}

type fileList struct{ Files []string }

func (c transfers) setFiles(ctx context.Context, list fileList) (any, error) {
	files := []string{}
	for _, given := range list.Files {
		path, err := c.files(given).ReadPath(given)
		if err != nil {
			return nil, err
		}
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a file", path)
		}
		files = append(files, path)
	}
	if err := c.begin(ctx, ui.Action{Kind: ui.Attach}); err != nil {
		return nil, err
	}
	return nil, c.tab.GiveFiles(ctx, files)
}
