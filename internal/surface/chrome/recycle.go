package chrome

import (
	"context"
	"slices"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/contract"
)

// Recycle readies the session for another task, which must begin by going to an
// address. Cookies and storage stay; other tabs, dialogs and notes go. With
// blank, the page goes too, as a move to one of its own fragments would keep it.
func (s *Session) Recycle(ctx context.Context, blank bool) error {
	var stuck, resized bool
	s.locked(func() {
		if len(s.tabs) > 0 {
			s.current = s.tabs[0]
		}
		stuck, resized = s.lost() != nil || s.dialog != nil || s.loading(), s.width > 0 && (s.width != 1280 || s.height != 720)
		s.fence, s.download, s.popup = fence{allows: s.allows}, downloadState{}, popup{}
		s.answer, s.notes, s.writes = nil, nil, nil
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
		if err := s.Resize(ctx, 1280, 720); err != nil {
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
