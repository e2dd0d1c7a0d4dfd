package resolve

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/cope"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/ui"
)

const (
	// mostSubmenus is how many are opened for one search, and submenuTime how much longer each lets it take.
	mostSubmenus = 24
	submenuTime  = 3 * time.Second
)

// A descent is a search through the submenus of a program that tells of their entries only while they are open.
// One may take its menu's place, so each is reached from the top, and known by the names that lead to it.
type descent struct {
	trail []string
	// before is the look in which the last of the trail was opened.
	before drive.View
	done   []string
	// more is set if a submenu was passed over on the way down.
	more            bool
	opened, toClose int
}

// descend opens a submenu of the menu that was opened in vain, or backs out of one. It reports whether it moved.
func (l *ladder) descend(ctx context.Context, v drive.View) (bool, error) {
	top, d := &l.search.opened, &l.search.descent
	if top.control == nil || l.search.sureOf || !strings.HasPrefix(v.URL, "app://") {
		return false, nil
	}
	if len(d.trail) == 0 {
		d.trail, d.before = []string{top.control.Title()}, top.before
	}
	if d.toClose == 0 {
		if next := d.unsearched(v); len(next) > 0 && d.opened < mostSubmenus {
			d.trail, d.before, d.more, d.opened = append(d.trail, next[0].Title()), v, d.more || len(next) > 1, d.opened+1
			top.said, l.surveyedAt = "opened "+strings.Join(d.trail, " > "), time.Time{}
			l.Screen.Extend(submenuTime)
			if moved, err := l.Screen.Reveal(ctx, drive.Found{Node: next[0], View: v}, click, drive.HoldWrites); moved || err != nil {
				return moved, err
			}
		}
		d.done, d.toClose = append(d.done, strings.Join(d.trail, "\n")), len(d.trail)
	}
	// The menu itself is left to closeProbe.
	if d.toClose--; d.toClose > 0 && slices.ContainsFunc(v.Nodes, isOpenEntry) {
		l.surveyedAt = time.Time{}
		if moved, err := l.Screen.Reveal(ctx, drive.Found{View: v}, escape, drive.HoldWrites); moved || err != nil {
			return moved, err
		}
	}
	if d.more {
		delete(l.Coping.tried, top.control.ID)
	}
	d.trail, d.more, d.toClose = nil, false, 0
	return false, nil
}

func isOpenEntry(n *ui.Node) bool { return n.Role == "menuitem" && n.Layer == 2 && n.Visible() }

// unsearched lists the entries that the last move has shown, and that open a submenu. One with its own menu's name leads back.
func (d *descent) unsearched(v drive.View) (entries []*ui.Node) {
	for _, n := range v.Nodes {
		if was := d.before.Node(n.ID); isOpenEntry(n) && n.Hints.Opens == ui.Menu && (was == nil || !was.Visible()) && cope.Harmless(n, v.URL, nil) &&
			n.Title() != d.trail[len(d.trail)-1] && !slices.Contains(d.done, strings.Join(d.trail, "\n")+"\n"+n.Title()) {
			entries = append(entries, n)
		}
	}
	return entries
}
