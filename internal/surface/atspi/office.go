package atspi

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/surface/desktop"
	"github.com/errand-gui/errand/internal/ui"
)

// paragraphsInTree is how many beyond the screen a look reads in each direction, and mostParagraphsRead how many `read` does.
const paragraphsInTree, mostParagraphsRead = 60, 5000

// The relations, by their numbers in AT-SPI.
const labelledBy, flowsTo, flowsFrom = 2, 10, 11

// mendPanes moves what LibreOffice draws itself to where it is: it forgets the height of GTK's menu bar.
func mendPanes(top *object) {
	top.walk(func(pane *object) {
		if pane.role != roleRootPane || pane.size != pane.parent.size || pane.box == pane.parent.box {
			return
		}
		by := pane.parent.box.Min.Sub(pane.box.Min)
		var move func(*object)
		move = func(o *object) {
			was := o.box
			o.move(by)
			for _, child := range o.children {
				// GTK's own widgets in there know better.
				if embedded := child.size == o.size && 2*(child.box.Min.Y-was.Min.Y) > by.Y; !embedded {
					move(child)
				}
			}
		}
		move(pane)
	})
}

func (o *object) isDocument() bool { return o.role == roleTextDocument }

// A paragraph is one of a document's. Only those on the screen are its children; each knows its neighbours.
type paragraph struct {
	*object
	before, after *paragraph
}

// askParagraphs reads a document's text, once its children are known.
func (r *reading) askParagraphs(document *object) {
	most := paragraphsInTree
	if r.whole {
		most = mostParagraphsRead
	}
	var follow func(from *paragraph, relation uint32, left int)
	follow = func(from *paragraph, relation uint32, left int) {
		r.askRelation(from.object, relation, func(next *object) {
			if left == 0 {
				document.partial = true
				return
			}
			p := &paragraph{object: next}
			if relation == flowsTo {
				from.after = p
			} else {
				from.before = p
			}
			r.askText(next)
			follow(p, relation, left-1)
		})
	}
	document.shown = nil
	for _, child := range document.children {
		child.walk(func(o *object) {
			// What is not the document's own child or a table's is a header, a frame or a comment.
			if o.role == roleParagraph && (o == child || child.isTable()) {
				document.shown = append(document.shown, &paragraph{object: o})
			}
		})
	}
	if shown := document.shown; len(shown) > 0 {
		follow(shown[0], flowsFrom, most)
		follow(shown[len(shown)-1], flowsTo, most)
	}
}

func (o *object) paragraphs() (all []*object) {
	for _, shown := range o.shown {
		for p := shown.before; p != nil; p = p.before {
			all = slices.Insert(all, 0, p.object)
		}
		for p := shown; p != nil; p = p.after {
			all = append(all, p.object)
		}
	}
	return all
}

func (o *object) holdsFocus() (focused bool) {
	o.walk(func(in *object) { focused = focused || in.is(stateFocused) })
	return focused
}

// asDocument makes one field of a word processor's paragraphs.
func (o *object) asDocument(e *desktop.Element) {
	var lines []string
	for _, p := range o.paragraphs() {
		lines = append(lines, p.text)
	}
	e.Role, e.Field, e.Name, e.Hints = "textbox", ui.RichField, "Document", []string{o.name}
	e.Value, e.Multiline, e.ReadOnly, e.Partial, e.Focused = strings.Join(lines, "\n"), true, !o.is(stateEditable), o.partial, o.holdsFocus()
	e.Children = slices.DeleteFunc(e.Children, func(child *desktop.Element) bool { return child.Role == desktop.RoleText })
}

// document reads one anew.
func (a *app) document(ctx context.Context, old *object, whole bool) (*object, error) {
	r := a.newReading()
	r.whole = whole
	now := r.visit(old.path, old.parent, old.index)
	return now, r.finish(ctx)
}

// writeLines adds each line to one of a document's last paragraphs. Typed, they would be autocorrected.
func (a *app) writeLines(old *object, text string) desktop.Way {
	return func(ctx context.Context) error {
		lines := strings.Split(text, "\n")
		document, err := a.document(ctx, old, true)
		if err != nil {
			return err
		}
		all := document.paragraphs()
		if document.partial || len(all) < len(lines) {
			return desktop.ErrRefused
		}
		all = all[len(all)-len(lines):]
		if slices.ContainsFunc(all[1:], func(p *object) bool { return p.text != "" }) {
			return desktop.ErrRefused
		}
		calls := a.pipeline()
		for i, line := range lines {
			if line != "" {
				calls.ask(all[i].path, "EditableText.InsertText", func(any) {}, unitsOf(all[i].text), line, int32(len(line)))
			}
		}
		last := all[len(all)-1]
		calls.ask(last.path, "Text.SetCaretOffset", func(any) {}, unitsOf(last.text+lines[len(lines)-1]))
		return calls.run(ctx)
	}
}

// isSheet is for a table whose size is that of a spreadsheet's, whatever is in it.
func isSheet(rows, columns int) bool { return rows >= 1<<16 && columns >= 1<<8 }

// Cells implements desktop.Sheets.
func (a *app) Cells(ctx context.Context, sheet *desktop.Element, places []image.Point) ([]*desktop.Element, error) {
	table, r := sheet.Ref.(*object), a.newReading()
	cells := make([]*desktop.Element, len(places))
	for i, at := range places {
		if at.Y >= table.rowCount || at.X >= table.columnCount {
			continue
		}
		r.ask(table.path, "Table.GetAccessibleAt", func(answer any) {
			o := &object{path: pathOf(answer), parent: table, role: roleCell, offset: table.offset, cell: &at}
			if o.path == "" {
				return
			}
			r.askBox(o)
			r.ask(o.path, "Accessible.GetAttributes", func(answer any) { o.formula = as[map[string]string](answer)["Formula"] })
			r.ask(o.path, "Text.GetText", func(answer any) {
				cells[i] = &desktop.Element{Ref: o, Box: o.box, Value: as[string](answer), Formula: formulaOf(o.formula)}
				if strings.HasSuffix(cells[i].Formula, "…") {
					r.askWholeFormula(o, &cells[i].Formula)
				}
			}, int32(0), int32(-1))
		}, int32(at.Y), int32(at.X))
	}
	return cells, r.run(ctx)
}

// formulaOf reads Calc's attribute, which is cut off at the first colon or semicolon. An ellipsis then stands for the rest.
func formulaOf(attribute string) string {
	if attribute == "" {
		return ""
	}
	if start, cut := strings.CutSuffix(attribute, `\`); cut {
		attribute = start + "…"
	}
	return "=" + strings.NewReplacer(`\\`, `\`, `\`, "").Replace(attribute)
}

// askWholeFormula completes a formula from the formula bar, which shows that of the cell under the cursor.
// While a dialog has the focus, the bar may show what was typed and not taken.
func (r *reading) askWholeFormula(cell *object, formula *string) {
	ifFocused := func(o *object, then func()) {
		r.ask(o.path, "Accessible.GetState", func(answer any) {
			if statesOf(answer)&(1<<stateFocused) != 0 {
				then()
			}
		})
	}
	start, top := strings.TrimSuffix(*formula, "…"), cell
	for top.parent != nil {
		top = top.parent
	}
	askBar := func(line *object) {
		if line.role != rolePanel || line.name == "" || !line.within(func(up *object) bool { return up.role == roleScrollPane && up.inToolBar() }) {
			return
		}
		r.ask(line.path, "Accessible.GetChildren", func(answer any) {
			if paragraphs := as[[][]any](answer); len(paragraphs) == 1 {
				r.ask(pathOf(paragraphs[0]), "Text.GetText", func(answer any) {
					if text := as[string](answer); strings.HasPrefix(text, start) {
						*formula = text
					}
				}, int32(0), int32(-1))
			}
		})
	}
	ifFocused(cell, func() { ifFocused(cell.parent, func() { top.walk(askBar) }) })
}

// cellNow returns a sheet's cell, whose object lasts only a few seconds.
func (a *app) cellNow(ctx context.Context, old *object) (*object, error) {
	now, calls := *old, a.pipeline()
	now.path = ""
	calls.ask(old.parent.path, "Table.GetAccessibleAt", func(answer any) { now.path = pathOf(answer) }, int32(old.cell.Y), int32(old.cell.X))
	if err := calls.run(ctx); err != nil || now.path == "" {
		return nil, fmt.Errorf("the sheet has no such cell: %w", desktop.ErrGone)
	}
	return &now, nil
}
