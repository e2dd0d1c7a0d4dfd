package atspi

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"
)

const (
	// rowsInTree is how many rows of a table a look reads, and mostRowsRead how many `read` does.
	rowsInTree, mostRowsRead = 50, 5000
	columnsInTree            = 64
	mostChildren             = 2000
	longestPassword          = 1 << 16
	// offScreen is beyond any real place; GTK puts there what does not show.
	offScreen = -1 << 20
)

// A reading is one pass over a program's tree. The program's cache gives the
// tree's shape in one call; what it lacks, such as places and values, is asked for in a pipeline.
type reading struct {
	*pipeline
	toolkit toolkit
	cached  map[dbus.ObjectPath]*cacheItem
	// visited keeps a tree that has a circle from being read for ever.
	visited           map[dbus.ObjectPath]bool
	restless          map[dbus.ObjectPath]bool
	tables, documents []*object
	// whole reads all of a table or a document, and folded what closed menus and other tabs hold.
	whole, folded bool
}

type cacheItem struct {
	object
	childCount int
	inside     []*cacheItem
}

func (a *app) newReading() *reading {
	return &reading{
		pipeline: a.pipeline(), toolkit: a.toolkit,
		cached: map[dbus.ObjectPath]*cacheItem{}, visited: map[dbus.ObjectPath]bool{}, restless: map[dbus.ObjectPath]bool{},
	}
}

// windows reads all that show.
func (r *reading) windows(ctx context.Context, fetchCache bool) ([]*object, error) {
	root := &object{path: rootPath, states: 1 << stateShowing}
	if fetchCache && r.toolkit != qt {
		r.ask("/org/a11y/atspi/cache", "Cache.GetItems", r.fillCache)
	}
	err := r.run(ctx)
	if err == nil {
		r.askChildren(root)
		err = r.finish(ctx)
	}
	tops := slices.DeleteFunc(root.children, func(top *object) bool { return !top.is(stateShowing) })
	for _, top := range tops {
		top.parent = nil
	}
	return tops, err
}

// finish runs the questions, and then those about tables and documents, which depend on the answers.
func (r *reading) finish(ctx context.Context) error {
	err := r.run(ctx)
	// Which rows of a long table show is known only once its scroll bar has been read.
	for err == nil && len(r.tables) > 0 {
		for _, table := range r.tables {
			r.askTable(table)
		}
		r.tables = nil
		err = r.run(ctx)
	}
	for _, document := range r.documents {
		r.askParagraphs(document)
	}
	return cmp.Or(err, r.run(ctx))
}

func statesOf(answer any) (states uint64) {
	for i, word := range as[[]uint32](answer) {
		states |= uint64(word) << (32 * i)
	}
	return states
}

func (r *reading) fillCache(answer any) {
	const self, parent, index, childCount, name, role, description, states, fields = 0, 2, 3, 4, 6, 7, 8, 9, 10
	rows := slices.DeleteFunc(as[[][]any](answer), func(row []any) bool { return len(row) != fields })
	for _, row := range rows {
		r.cached[pathOf(row[self])] = &cacheItem{childCount: int(as[int32](row[childCount])), object: object{
			path: pathOf(row[self]), index: int(as[int32](row[index])), role: as[uint32](row[role]), states: statesOf(row[states]),
			name: as[string](row[name]), said: as[string](row[name]), description: as[string](row[description]),
		}}
	}
	for _, row := range rows {
		if up := r.cached[pathOf(row[parent])]; up != nil {
			up.inside = append(up.inside, r.cached[pathOf(row[self])])
		}
	}
}

// visit starts to read an object.
func (r *reading) visit(path dbus.ObjectPath, parent *object, index int) *object {
	o := &object{path: path}
	item := r.cached[path]
	if item != nil {
		*o = item.object
	}
	o.parent, o.index = parent, index
	switch {
	case path == "" || r.visited[path]:
		o.states = 0
	case item != nil:
		r.visited[path] = true
		r.askDetails(o)
	default:
		r.visited[path] = true
		r.askState(o)
		r.askName(o)
		r.ask(path, "Accessible.GetRole", func(answer any) {
			if o.role = as[uint32](answer); o.role != roleCell && o.aria() != "" && (o.is(stateShowing) || r.toolkit == gtk4) {
				r.get(path, "Accessible", "Description", func(value any) { o.description = as[string](value) })
			}
			r.askDetails(o)
		})
	}
	return o
}

func (r *reading) askState(o *object) {
	r.ask(o.path, "Accessible.GetState", func(answer any) { o.states = statesOf(answer) })
}

func (r *reading) askName(o *object) {
	r.get(o.path, "Accessible", "Name", func(value any) { o.name = as[string](value); o.said = o.name })
}

// The frames of reference for places.
const onScreen, inWindow uint32 = 0, 1

func (r *reading) askBox(o *object) {
	frame := onScreen
	if r.toolkit == gtk4 {
		frame = inWindow
	}
	r.ask(o.path, "Component.GetExtents", o.place, frame)
}

func (o *object) place(extents any) {
	if box := as[[]any](extents); len(box) == 4 {
		corner := image.Pt(int(as[int32](box[0])), int(as[int32](box[1])))
		o.size, o.box = image.Pt(int(as[int32](box[2])), int(as[int32](box[3]))), image.Rectangle{}
		if corner.X > offScreen && corner.Y > offScreen && o.size.X > 0 && o.size.Y > 0 {
			o.box = image.Rectangle{Max: o.size}.Add(corner).Add(o.offset)
		}
	}
}

func (r *reading) askText(o *object) {
	upTo := func(end any) {
		r.ask(o.path, "Text.GetText", func(answer any) { o.text = as[string](answer) }, int32(0), as[int32](end))
	}
	if r.toolkit == gtk4 {
		r.get(o.path, "Text", "CharacterCount", upTo) // its entries take -1 for nothing
	} else {
		upTo(int32(-1))
	}
}

func (r *reading) askChildren(o *object) {
	if item := r.cached[o.path]; item != nil && item.childCount == len(item.inside) && o.path != rootPath {
		slices.SortFunc(item.inside, func(a, b *cacheItem) int { return a.index - b.index })
		if !slices.ContainsFunc(item.inside, func(child *cacheItem) bool { return child.index < 0 }) {
			for i, child := range item.inside {
				o.children = append(o.children, r.visit(child.path, o, i))
			}
			return
		}
	}
	r.ask(o.path, "Accessible.GetChildren", func(answer any) {
		children := as[[][]any](answer)
		o.partial = len(children) > mostChildren
		for i, child := range children[:min(len(children), mostChildren)] {
			o.children = append(o.children, r.visit(pathOf(child), o, i))
		}
	})
}

func (o *object) within(test func(*object) bool) bool {
	return o.parent != nil && (test(o.parent) || o.parent.within(test))
}

// askDetails asks what is worth knowing of an object of this role and state.
func (r *reading) askDetails(o *object) {
	if r.toolkit == gtk4 {
		r.askShown(o)
		return
	}
	inPane := o.is(stateVisible) && o.within(func(up *object) bool { return up.role == roleScrollPane || up.isTable() }) &&
		!o.within(func(up *object) bool { return up.role == roleMenuBar })
	if !o.is(stateShowing) && !inPane && o.role != roleScrollBar {
		// The entries of a closed list are its options.
		if o.within(isComboBox) || (r.folded && o.isFolded()) {
			r.askChildren(o)
		}
		return
	}
	if o.role != roleMenuBar {
		r.askBox(o)
		r.askContent(o)
		return
	}
	// LibreOffice keeps a second one, of no height.
	r.ask(o.path, "Component.GetExtents", func(answer any) {
		if o.place(answer); o.size.Y > 0 {
			r.askContent(o)
		}
	}, onScreen)
}

func isComboBox(o *object) bool { return o.role == roleComboBox }

// isFolded reports whether an object that does not show is a closed menu, or lies in another tab or a closed section.
func (o *object) isFolded() bool {
	return o.aria() == "menu" || o.aria() == "menuitem" ||
		(!o.isTable() && o.is(stateVisible) && o.within(func(up *object) bool { return up.role == roleTab || up.is(stateExpandable) }))
}

// askContent is askDetails for one that shows.
func (r *reading) askContent(o *object) {
	role := o.aria()
	if o.isDocument() {
		r.documents = append(r.documents, o)
	}
	switch {
	case o.isTable():
		r.tables = append(r.tables, o)
	case o.role == roleCell && r.toolkit == qt, role == "textbox" && r.toolkit == java: // Java lists each run of its text
	case o.role == roleMenu && o.parent.role == roleMenuBar && !o.is(stateSelected) && !r.folded: // it is closed
	default:
		r.askChildren(o)
	}
	switch {
	case o.role == roleParagraph, o.role == roleLabel && o.name == "":
		r.askText(o)
	case role == "textbox":
		if o.role != rolePassword {
			r.askText(o)
		} else {
			// Qt gives no marks for it, but counts them.
			r.get(o.path, "Text", "CharacterCount", func(count any) { o.text = strings.Repeat("•", int(min(max(0, as[int32](count)), longestPassword))) })
		}
		r.ask(o.path, "Accessible.GetAttributes", func(answer any) { o.placeholder = as[map[string]string](answer)["placeholder-text"] })
	case role == "slider" || role == "spinbutton" || role == "progressbar" || o.role == roleScrollBar || o.parent.role == roleScrollBar:
		r.restless[o.path] = role == "progressbar"
		r.get(o.path, "Value", "CurrentValue", func(value any) { o.number, o.hasNumber = value.(float64) })
		r.get(o.path, "Value", "MinimumValue", func(value any) { o.least = as[float64](value) })
		r.get(o.path, "Value", "MaximumValue", func(value any) { o.most = as[float64](value) })
	case role == "combobox":
		r.ask(o.path, "Selection.GetSelectedChild", func(answer any) { o.chosen = pathOf(answer) }, int32(0))
	case o.role == roleToggleButton || (o.role == roleCell && o.name == "" && r.toolkit != qt):
		r.ask(o.path, "Action.GetName", func(answer any) { o.action = as[string](answer) }, int32(0))
	}
	if role != "" && role != "cell" && role != "img" && o.role != roleParagraph && !o.within(isComboBox) {
		r.get(o.path, "Accessible", "AccessibleId", func(value any) { o.id = as[string](value) })
		if role != "text" && (o.name == "" || role == "combobox" || o.role == roleToggleButton) {
			r.askRelation(o, labelledBy, func(label *object) { o.labelledBy = label.path })
		}
	}
}

// askRelation calls then with the first object to which one has that relation, if there is any.
func (r *reading) askRelation(o *object, kind uint32, then func(*object)) {
	r.ask(o.path, "Accessible.GetRelationSet", func(answer any) {
		for _, relation := range as[[][]any](answer) {
			if len(relation) == 2 && as[uint32](relation[0]) == kind && len(as[[][]any](relation[1])) > 0 {
				if path := pathOf(as[[][]any](relation[1])[0]); path != "" {
					then(&object{path: path})
				}
				return
			}
		}
	})
}

// askTable reads a table by its rows and columns, as its cells are in no cache.
func (r *reading) askTable(table *object) {
	table.headers, table.rows, table.rowCount = nil, nil, -1
	r.get(table.path, "Table", "NRows", func(value any) { table.rowCount = int(as[int32](value)) })
	r.get(table.path, "Table", "NColumns", func(value any) { table.columnCount = max(0, int(as[int32](value))) })
	// Any object answers this, and so marks the end of the two above.
	r.ask(table.path, "Accessible.GetRole", func(any) {
		if table.rowCount < 0 {
			r.askChildren(table) // it has rows of its own
			return
		}
		if isSheet(table.rowCount, table.columnCount) {
			return // a cell is asked for when a step names it
		}
		count, columns := table.rowCount, table.columnCount
		if !r.whole {
			columns = min(columns, columnsInTree)
		}
		if table.firstRow = 0; !r.whole && count > rowsInTree {
			count = rowsInTree
			if bar := table.parent.scrollBar(); bar != nil {
				table.firstRow = int((bar.number - bar.least) / (bar.most - bar.least) * float64(table.rowCount-count))
			}
		}
		table.headers, table.rows = make([]*object, columns), make([][]*object, count)
		fetch := func(into **object, index int, method string, args ...any) {
			*into = &object{parent: table}
			r.ask(table.path, method, func(answer any) { *into = r.visit(pathOf(answer), table, index) }, args...)
		}
		for column := range columns {
			fetch(&table.headers[column], column, "Table.GetColumnHeader", int32(column))
		}
		for i := range table.rows {
			table.rows[i] = make([]*object, columns)
			for column := range columns {
				fetch(&table.rows[i][column], table.firstRow+i, "Table.GetAccessibleAt", int32(table.firstRow+i), int32(column))
			}
		}
	})
}
