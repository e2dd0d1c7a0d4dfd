package rows

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// mostPartBytes bounds a part of a workbook that is held in memory, however well it was compressed.
const mostPartBytes = 256 << 20

// A workbook is the parts of an xlsx file that its cells refer to. The
// libraries for the format either add megabytes to errand or ignore number
// formats, and with them leading zeros.
type workbook struct {
	archive *zip.Reader
	sheets  []sheetEntry
	// texts holds the shared strings end to end, and ends where each one ends.
	texts    []byte
	ends     []uint32
	formats  []numberFormat // by a cell's style
	from1904 bool
}

type sheetEntry struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	ID    string `xml:"id,attr"`
	part  string
}

// openWorkbook takes the one sheet that has the wanted columns.
func openWorkbook(content *io.SectionReader, opt Options) (header, records, error) {
	w := &workbook{}
	var err error
	if w.archive, err = zip.NewReader(content, content.Size()); err == nil {
		err = w.load()
	}
	if err != nil {
		return header{}, nil, damaged(err)
	}
	var best header
	var chosen *sheetEntry
	var all, fitting []string
	for _, entry := range w.sheets {
		all = append(all, entry.Name)
		if hidden := entry.State != "" && entry.State != "visible"; (opt.Sheet == "" && hidden) || (opt.Sheet != "" && !strings.EqualFold(trim(entry.Name), trim(opt.Sheet))) {
			continue
		}
		h, err := findHeader(w.sheet(entry, header{}), opt)
		if err != nil && !h.fits() {
			return h, nil, err
		}
		if h.fits() {
			fitting = append(fitting, entry.Name)
		}
		if chosen == nil || (!best.fits() && (h.fits() || h.beats(best))) {
			best, chosen = h, &entry
		}
	}
	switch {
	case chosen == nil:
		return best, nil, faultAt(0, "there is no such sheet; the sheets are %s; name one with --sheet", quoted(all))
	case len(fitting) > 1:
		return best, nil, faultAt(0, "the sheets %s all have the contract's columns; name one with --sheet", quoted(fitting))
	}
	best.sparse = true
	next := w.sheet(*chosen, best)
	return best, next, best.accept(next, opt)
}

func damaged(err error) error {
	if errors.As(err, new(*Fault)) {
		return err
	}
	return faultAt(0, "this is not an xlsx workbook, or it is damaged (%v); save it again as .xlsx or CSV", err)
}

// open returns a reader of a part's XML. The archive's content needs no closing.
func (w *workbook) open(name string, most int64) (*xml.Decoder, error) {
	for _, file := range w.archive.File {
		if strings.EqualFold(strings.ReplaceAll(file.Name, `\`, "/"), name) {
			part, err := file.Open()
			return xml.NewDecoder(io.LimitReader(part, most)), err
		}
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

func (w *workbook) decode(name string, into any) error {
	decoder, err := w.open(name, mostPartBytes)
	if err != nil {
		return err
	}
	return decoder.Decode(into)
}

func (w *workbook) load() error {
	var book struct {
		Properties struct {
			Date1904 string `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []sheetEntry `xml:"sheets>sheet"`
	}
	var links struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		}
	}
	err := w.decode("xl/workbook.xml", &book)
	if err == nil {
		err = w.decode("xl/_rels/workbook.xml.rels", &links)
	}
	w.from1904 = isTrue(book.Properties.Date1904)
	parts := map[string]string{}
	for _, link := range links.Relationship {
		part, absolute := strings.CutPrefix(link.Target, "/")
		if !absolute {
			part = path.Join("xl", part)
		}
		switch path.Base(link.Type) {
		case "worksheet":
			parts[link.ID] = part
		case "sharedStrings":
			err = errors.Join(err, w.loadTexts(part))
		case "styles":
			err = errors.Join(err, w.loadFormats(part))
		}
	}
	for _, entry := range book.Sheets {
		if entry.part = parts[entry.ID]; entry.part != "" {
			w.sheets = append(w.sheets, entry)
		}
	}
	return err
}

func isTrue(attribute string) bool { return attribute == "1" || attribute == "true" }

// richText is a string, whole or in runs. A reading aid (rPh) is no part of it.
type richText struct {
	Text string   `xml:"t"`
	Runs []string `xml:"r>t"`
}

var escaped = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

func (r richText) String() string {
	text := r.Text + strings.Join(r.Runs, "")
	if !strings.Contains(text, "_x") {
		return text
	}
	return strings.ReplaceAll(escaped.ReplaceAllStringFunc(text, func(code string) string {
		char, _ := strconv.ParseUint(code[2:6], 16, 16) // the pattern has checked it
		return string(rune(char))
	}), "\r\n", "\n")
}

func (w *workbook) loadTexts(part string) error {
	decoder, err := w.open(part, mostPartBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // a cell that refers to one is reported
	}
	for err == nil {
		var start xml.StartElement
		var text richText
		if start, err = nextElement(decoder, "si"); err == nil {
			err = decoder.DecodeElement(&text, &start)
			w.texts = append(w.texts, text.String()...)
			w.ends = append(w.ends, uint32(len(w.texts)))
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (w *workbook) text(index string) (string, bool) {
	i, err := strconv.Atoi(index)
	switch {
	case err != nil || i < 0 || i >= len(w.ends):
		return "", false
	case i == 0:
		return string(w.texts[:w.ends[0]]), true
	}
	return string(w.texts[w.ends[i-1]:w.ends[i]]), true
}

func (w *workbook) loadFormats(part string) error {
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []format `xml:"numFmts>numFmt"`
		Cells  []format `xml:"cellXfs>xf"`
	}
	err := w.decode(part, &styles)
	custom := map[int]numberFormat{}
	for _, f := range styles.Custom {
		custom[f.ID] = parseFormat(f.Code)
	}
	for _, cell := range styles.Cells {
		f, ok := custom[cell.ID]
		if !ok {
			f = parseFormat(builtInFormat(cell.ID))
		}
		w.formats = append(w.formats, f)
	}
	return err
}

// nextElement skips to the next element with one of the names.
func nextElement(decoder *xml.Decoder, names ...string) (xml.StartElement, error) {
	for {
		token, err := decoder.Token()
		if start, ok := token.(xml.StartElement); err != nil || (ok && slices.Contains(names, start.Name.Local)) {
			return start, err
		}
	}
}
