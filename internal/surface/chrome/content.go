package chrome

import (
	"context"
	"time"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/ui"
)

// A reader gives what a page holds, as text, pictures and files.
type reader struct{ session *Session }

// Read implements ui.Surface.
func (rd *reader) Read(ctx context.Context, n *ui.Node) (any, error) {
	if n.Field == ui.EditorField {
		return rd.editorText(ctx, n)
	}
	doc, err := rd.session.documentOf(n)
	if err != nil {
		return nil, notSent(err)
	}
	var content struct {
		spot
		Text        string
		Items, Head []string
		Rows        [][]string
	}
	var pushed bool
	rd.session.locked(func() { pushed = time.Since(rd.session.pushedAt) < time.Second })
	if err := doc.call(ctx, "read", cdp.Params{"id": n.ID, "pushed": pushed}, &content); err != nil {
		return nil, notSent(err)
	}
	switch {
	case content.Rows != nil:
		return ui.Table{Head: content.Head, Rows: content.Rows}, nil
	case content.Items != nil:
		return content.Items, nil
	}
	return content.Text, content.err()
}

// Export implements ui.Exporter.
func (rd *reader) Export(ctx context.Context, format string) ([]byte, error) {
	s := rd.session
	var text string
	var err error
	switch format {
	case "pdf":
		return rd.print(ctx)
	case "md":
		err = s.callTop(ctx, "markdown", nil, &text)
	case "html":
		err = s.callTop(ctx, "html", nil, &text)
	default:
		s.locked(func() {
			if err = s.lost(); err == nil {
				text = s.logText(s.current)
			}
		})
	}
	return []byte(text), notSent(err)
}

// print makes a PDF. A frame out of scope may be shown only in print, so each is blanked meanwhile.
func (rd *reader) print(ctx context.Context) ([]byte, error) {
	s := rd.session
	snap, err := s.Observe(ctx, ui.Query{})
	if err != nil {
		return nil, err
	}
	if len(snap.Unread) > 0 {
		return nil, &ui.Rejected{Why: "the page shows a frame of " + snap.Unread[0] + ", which is out of scope, and a PDF would hold its text"}
	}
	var docs []*document
	var readable []string
	s.locked(func() {
		if err = s.lost(); err != nil {
			return
		}
		for _, f := range s.current.framesInScope() {
			if readable = append(readable, f.id); f.doc != nil {
				docs = append(docs, f.doc)
			}
		}
	})
	for _, doc := range docs {
		defer doc.send("unveilFrames", nil)
		if err == nil {
			err = s.nameFrames(ctx, doc)
		}
		if err == nil {
			err = doc.call(ctx, "veilFrames", readable, nil)
		}
	}
	if err != nil {
		return nil, notSent(err)
	}
	var printed struct{ Data []byte }
	err = s.do(ctx, "Page.printToPDF", cdp.Params{"printBackground": true}, &printed)
	return printed.Data, err
}
