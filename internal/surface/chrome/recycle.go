package chrome

import (
	"context"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/contract"
)

// Recycle readies the session for another task, which must begin by going to an
// address. Cookies and storage stay; other tabs, dialogs and notes go. With
// blank, the page goes too, as a move to one of its own fragments would keep it.
func (s *Session) Recycle(ctx context.Context, blank bool) error {
	var stuck, resized bool
	var width, height int
	s.locked(func() {
		if len(s.tabs) > 0 {
			s.current = s.tabs[0]
		}
		width, height = s.usualSize()
		stuck, resized = s.lost() != nil || s.dialog != nil || s.loading(), width > 0 && (s.width != width || s.height != height)
		s.fence, s.download, s.popup = fence{allows: s.allows}, downloadState{}, popup{}
		s.answer, s.notes, s.writes, s.logged = nil, nil, nil, nil
	})
	if stuck {
		if err := s.newTab(ctx); err != nil {
			return err
		}
	}
	s.locked(func() {
		for _, t := range slices.Clone(s.tabs) {
			if t.console = nil; t != s.current {
				s.conn.Send("", "Target.closeTarget", cdp.Params{"targetId": t.id})
				s.dropTab(t)
			}
		}
		s.beforeWrite, s.leaving = nil, s.step+1
	})
	if resized {
		if err := s.Resize(ctx, width, height); err != nil {
			return err
		}
	}
	if !blank || stuck {
		return nil
	}
	if err := s.Navigate(ctx, contract.Goto, "about:blank"); err != nil {
		return err
	}
	return s.until(ctx, func() bool { return s.current == nil || !s.loading() })
}

// HandOver lets the next step leave the page of an earlier task, though it warns against that. Any other dialog stays the caller's to answer.
func (s *Session) HandOver() {
	s.locked(func() {
		if s.dialog != nil && s.dialog.Type == "beforeunload" {
			s.sendAnswer(s.dialog, contract.Dialog{})
			s.dialog = nil
		}
		s.leaving = s.step + 1
	})
}

// tabBytes is about what a tab's process takes, beside its heap.
const tabBytes = 50 << 20

// Park frees what a stopped task does not need, and estimates what closing the session would. That is 0 for a window, in which a person may be at work.
func (s *Session) Park(ctx context.Context) (bytes int64) {
	if s.browser.visible || s.browser.borrowed {
		return 0
	}
	s.closePage(false)
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	var heap struct{ TotalSize, EmbedderHeapUsedSize, BackingStorageSize float64 }
	_ = s.do(ctx, "Runtime.getHeapUsage", nil, &heap) // a page with a dialog open does not answer
	s.locked(func() { bytes = int64(len(s.tabs)) * tabBytes })
	return bytes + int64(heap.TotalSize+heap.EmbedderHeapUsedSize+heap.BackingStorageSize)
}
