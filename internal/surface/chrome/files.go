package chrome

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/ui"
)

// files receives downloads, and hears of file choosers.
type files struct {
	session  *Session
	folder   string
	download downloadState
}

type chooser struct {
	BackendNodeID int64
	Mode          string

	wire string
}

// chooserGrace is how long a page may take to open the file chooser after the click.
const chooserGrace = 3 * time.Second

func (fs *files) chooserOpened(wire string, c chooser) {
	s := fs.session
	if c.wire = wire; s.input.wantChooser {
		s.input.chooser = &c
	} else {
		s.note("the page opened a file chooser; use an upload step to give it files")
	}
}

func (p *prepared) attach(ctx context.Context) error {
	s, a := p.s, p.action
	s.locked(func() { s.uploading = s.step })
	paths, err := s.browser.handOver(s.folder, a.Files)
	if err != nil {
		return &ui.Rejected{Why: err.Error()}
	}
	wire, params := p.doc.wire, cdp.Params{"files": paths}
	if a.Node.Field == ui.FileField {
		var handle struct{ Result remoteObject }
		call := s.conn.Send(wire, "Runtime.evaluate", cdp.Params{"expression": fmt.Sprintf("errandElement(%d)", a.Node.ID), "contextId": p.doc.context})
		if err := s.await(ctx, call, &handle, p.doc.interrupted); err != nil || handle.Result.ObjectID == "" {
			return &ui.NotReady{Why: "changing", Stale: true}
		}
		params["objectId"] = handle.Result.ObjectID
	} else {
		c, err := p.openChooser(ctx)
		if c == nil {
			if errors.Is(err, errNoChooser) {
				err = p.dropFiles(ctx, params["files"])
			}
			return err
		}
		if c.Mode == "selectSingle" && len(a.Files) > 1 {
			return &ui.Rejected{Why: "its file chooser takes only one file"}
		}
		wire, params["backendNodeId"] = c.wire, c.BackendNodeID
	}
	return s.await(ctx, s.conn.Send(wire, "DOM.setFileInputFiles", params), nil, s.trouble)
}

func (p *prepared) openChooser(ctx context.Context) (c *chooser, err error) {
	s := p.s
	s.locked(func() { s.input.wantChooser, s.input.chooser = true, nil })
	defer s.locked(func() { s.input.wantChooser = false })
	if s.browser.visible { // at other times the chooser is the person's
		defer s.conn.Send(p.doc.wire, "Page.setInterceptFileChooserDialog", cdp.Params{"enabled": false})
		if err = s.conn.Do(ctx, p.doc.wire, "Page.setInterceptFileChooserDialog", cdp.Params{"enabled": true}, nil); err != nil {
			return nil, err
		}
	}
	if err = p.click(ctx); err != nil {
		return nil, err
	}
	grace := chooserGrace
	if p.action.Node.Closest(func(up *ui.Node) bool { return up.Control || up.Reacts }) == nil {
		grace /= 6 // nothing there listens for clicks
	}
	s.settleFor(ctx, grace, func() bool {
		c = s.input.chooser
		return c != nil || (s.input.reached != nil && !*s.input.reached)
	})
	if c == nil {
		return nil, errNoChooser
	}
	return c, nil
}

var errNoChooser = &ui.Rejected{Why: "it was clicked, and opened no file chooser; nor does it take a drop"}

// dropFiles gives files to a zone that takes them by drop alone. Anywhere else, a drop would open them as a page.
func (p *prepared) dropFiles(ctx context.Context, paths any) error {
	data, err := json.Marshal(cdp.Params{"items": []any{}, "files": paths, "dragOperationsMask": 1})
	if err != nil {
		return err
	}
	claimed := func(event string, commands ...command) (ok bool) {
		if err = p.dispatch(ctx, commands...); err == nil {
			err = p.doc.call(ctx, "claimedDrag", cdp.Params{"type": event}, &ok)
		}
		return ok
	}
	over := dragEvent("dragOver", p.at, data)
	if !claimed("dragover", dragEvent("dragEnter", p.at, data), over, over) {
		return cmp.Or(err, p.dispatch(ctx, dragEvent("dragCancel", p.at, data)), error(errNoChooser))
	}
	if !claimed("drop", dragEvent("drop", p.at, data)) {
		return cmp.Or(err, error(errNoChooser))
	}
	return nil
}

type downloadState struct {
	awaited bool
	guid    string
	file    *ui.Download
	// spent is a tab that was opened only for the file.
	spent string
}

type downloadEvent struct{ FrameID, GUID, URL, SuggestedFilename, State string }

// downloadBehavior has files saved under names that the browser makes up, so that no server chooses a path.
func (fs *files) downloadBehavior(on bool) cdp.Params {
	params := cdp.Params{"behavior": "default"}
	if on {
		params = cdp.Params{"behavior": "allowAndName", "downloadPath": fs.folder, "eventsEnabled": true}
	}
	if fs.session.context != "" {
		params["browserContextId"] = fs.session.context
	}
	return params
}

func (fs *files) downloadEvent(method string, event downloadEvent) {
	s := fs.session
	d := &fs.download
	if method == "Browser.downloadProgress" {
		if event.GUID == d.guid && d.file != nil {
			d.file.Done, d.file.Failed = event.State == "completed", event.State == "canceled"
			if d.file.Done && d.spent != "" {
				s.conn.Send("", "Target.closeTarget", cdp.Params{"targetId": d.spent})
			}
			s.wake()
		}
		return
	}
	if !s.hasFrame(event.FrameID) {
		return
	}
	if d.awaited && d.file == nil {
		d.guid, d.file = event.GUID, &ui.Download{Name: event.SuggestedFilename, Path: filepath.Join(fs.folder, event.GUID)}
		if !strings.HasPrefix(event.URL, "http") {
			d.file.Status = s.lastRead
		}
		if t := s.tabByID(event.FrameID); t != nil && t == s.current && !s.person && slices.Contains(s.tabs, t.opener) && !strings.Contains(t.main().url, "//") {
			s.current, d.spent = t.opener, t.id
		}
	} else {
		s.note(fmt.Sprintf("the page offered the file %q, which was not kept; use a download step to save it", event.SuggestedFilename))
	}
	s.wake()
}

// AwaitDownload implements ui.Downloads.
func (fs *files) AwaitDownload(ctx context.Context) (release func(), err error) {
	s := fs.session
	if s.browser.borrowed { // at other times downloads are the person's
		if err := s.conn.Do(ctx, "", "Browser.setDownloadBehavior", fs.downloadBehavior(true), nil); err != nil {
			return nil, errors.Join(errors.New("the browser does not allow downloads to be saved"), err)
		}
	}
	s.locked(func() {
		fs.download = downloadState{awaited: true}
		fs.saveFramed(true)
	})
	return func() {
		s.locked(func() { fs.saveFramed(false) })
		if s.browser.borrowed {
			s.conn.Send("", "Browser.setDownloadBehavior", fs.downloadBehavior(false))
		}
	}, nil
}

// saveFramed says whether a PDF that a page makes and puts in a frame is to be downloaded.
func (fs *files) saveFramed(on bool) {
	if t := fs.session.current; t != nil {
		for _, f := range t.framesInScope() {
			if f.doc != nil {
				f.doc.send("saveFramedFiles", cdp.Params{"on": on})
			}
		}
	}
}

// Download implements ui.Downloads.
func (fs *files) Download() (file *ui.Download) {
	fs.session.locked(func() {
		if fs.download.file != nil {
			copied := *fs.download.file
			file = &copied
		}
	})
	if file != nil && file.Done {
		_ = fs.session.browser.takeOver(file.Path) // whoever opens it finds that it is not there
	}
	return file
}
