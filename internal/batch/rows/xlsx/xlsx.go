// Package xlsx streams a workbook's cells as their own program shows them.
//
// excelize reads the workbook. Its stream of rows says nothing of damage,
// formulas, errors, merged cells or sizes, so [Open] and [Sheet.Next] look at the
// XML for those just ahead of it. A cell that cannot be shown has a [Cell.Fault].
package xlsx

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/xuri/excelize/v2"
)

// The limits on a workbook. Those of a row's width and a cell's length are Excel's own.
const (
	mostUnpacked = 1 << 30
	// mostTexts bounds the different texts, and mostSettings the elements of each part that is held in memory.
	mostTexts, mostSettings = 4_000_000, 500_000
	mostSettingBytes        = 32 << 20
	// mostRowBytes bounds the XML of one row, or of one text.
	mostRowBytes = 4 << 20
	// mostHeld is the size beyond which excelize unpacks a part to a file.
	mostHeld = 1 << 20
)

// A LimitError is a workbook that is sound, and too large.
type LimitError string

func (e LimitError) Error() string { return string(e) }

// A Book is an open workbook.
type Book struct {
	file    *excelize.File
	folder  string
	parts   map[string]*zip.File // by sheet
	display *display
	texts   texts
	// stale is set if the program that wrote it has left the formulas for the next one to work out. It stores 0 for those.
	stale bool
}

// Open opens a workbook, whose content must stay readable until it is closed.
func Open(content *io.SectionReader) (_ *Book, err error) {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return nil, err
	}
	b := &Book{parts: map[string]*zip.File{}}
	if b.folder, err = os.MkdirTemp("", "errand-workbook-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			b.Close()
		}
	}()
	bare := filepath.Join(b.folder, "bare.xlsx")
	byID, err := b.strip(archive, bare)
	if err != nil {
		return nil, err
	}
	if b.file, err = excelize.OpenFile(bare, excelize.Options{UnzipSizeLimit: mostUnpacked + mostHeld, UnzipXMLSizeLimit: mostHeld, TmpDir: b.folder}); err != nil {
		return nil, err
	}
	book := b.file.WorkBook
	for _, sheet := range book.Sheets.Sheet {
		b.parts[sheet.Name] = byID[sheet.ID]
	}
	b.stale = book.CalcPr != nil && book.CalcPr.FullCalcOnLoad != nil && *book.CalcPr.FullCalcOnLoad
	b.display = newDisplay(b.file, b.stale)
	return b, nil
}

// Close removes what was unpacked.
func (b *Book) Close() {
	if b.file != nil {
		b.file.Close()
	}
	b.texts.Close()
	os.RemoveAll(b.folder)
}

// Sheets names the sheets that have cells, in their order.
func (b *Book) Sheets() (names []string) {
	for _, name := range b.file.GetSheetList() {
		if b.parts[name] != nil {
			names = append(names, name)
		}
	}
	return names
}

// Visible reports whether a person who opens the workbook sees the sheet.
func (b *Book) Visible(sheet string) bool {
	visible, _ := b.file.GetSheetVisible(sheet) // a name that it refuses is not visible
	return visible
}

type links struct {
	XMLName xml.Name `xml:"http://schemas.openxmlformats.org/package/2006/relationships Relationships"`
	Links   []link   `xml:"Relationship"`
}

type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:",attr"`
	Target string `xml:",attr"`
}

// strip copies the parts that cells depend on to a workbook of their own, and returns the
// sheets by id. excelize would hold every other part in memory: pictures, pivot tables, macros.
func (b *Book) strip(archive *zip.Reader, to string) (sheets map[string]*zip.File, err error) {
	file, err := os.Create(to)
	if err != nil {
		return nil, err
	}
	s := &stripper{from: map[string]*zip.File{}, to: zip.NewWriter(file)}
	defer func() { err = errors.Join(err, s.to.Close(), file.Close()) }()
	for _, part := range archive.File {
		s.from[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	book, bookLinks := s.from["xl/workbook.xml"], s.from["xl/_rels/workbook.xml.rels"]
	if book == nil || bookLinks == nil {
		return nil, errors.New("it has no xl/workbook.xml")
	}
	var old struct{ Relationship []link }
	if err := decode(bookLinks, &old); err != nil {
		return nil, err
	}
	var kept links
	sheets, err = map[string]*zip.File{}, cmp.Or(checkSettings(book), s.copy(book, "workbook.xml"))
	var shared *zip.File
	for _, l := range old.Relationship {
		name, absolute := strings.CutPrefix(l.Target, "/")
		if !absolute {
			name = path.Join("xl", name)
		}
		switch part, kind := s.from[strings.ToLower(name)], path.Base(l.Type); {
		case err != nil:
			return nil, err
		case part == nil && kind == "worksheet":
			return nil, fmt.Errorf("it lacks %s", name)
		case part == nil:
		case kind == "worksheet":
			l.Target, sheets[l.ID] = fmt.Sprintf("worksheets/sheet%d.xml", len(kept.Links)), part
			kept.Links, err = append(kept.Links, l), s.copy(part, l.Target)
		case kind == "styles":
			err = cmp.Or(checkSettings(part), s.copy(part, "styles.xml"))
		case kind == "sharedStrings":
			shared, err = part, s.count(part)
		}
	}
	if err == nil && shared != nil {
		err = b.texts.read(shared)
	}
	root := links{Links: []link{{ID: "book", Type: excelize.SourceRelationshipOfficeDocument, Target: "xl/workbook.xml"}}}
	return sheets, cmp.Or(err, s.add("_rels/.rels", root), s.add("xl/_rels/workbook.xml.rels", kept))
}

type stripper struct {
	from     map[string]*zip.File
	to       *zip.Writer
	unpacked uint64
}

// count trusts a part's header, as one that is larger fails when it is read.
func (s *stripper) count(part *zip.File) error {
	if s.unpacked += min(part.UncompressedSize64, mostUnpacked+1); s.unpacked > mostUnpacked {
		return LimitError(fmt.Sprintf("its sheets take more than %d GB when unpacked", mostUnpacked>>30))
	}
	return nil
}

// copy unpacks nothing.
func (s *stripper) copy(part *zip.File, name string) error {
	if err := s.count(part); err != nil {
		return err
	}
	renamed := *part
	renamed.Name = "xl/" + name
	return s.to.Copy(&renamed)
}

func (s *stripper) add(name string, content links) error {
	part, err := s.to.Create(name)
	if err != nil {
		return err
	}
	return xml.NewEncoder(part).Encode(content)
}

func checkSettings(part *zip.File) error {
	if part.UncompressedSize64 > mostSettingBytes {
		return LimitError(fmt.Sprintf("its styles or names take more than %d MB", mostSettingBytes>>20))
	}
	return survey(part, "", mostSettings, "styles or names", func(*scanner, xml.StartElement) error { return nil })
}

func decode(part *zip.File, into any) error {
	if err := checkSettings(part); err != nil {
		return err
	}
	s, err := scan(part)
	if err != nil {
		return err
	}
	return s.Decode(into)
}

// survey visits the elements of a name, or all for the empty one. It refuses a part that is damaged, or has too many.
func survey(part *zip.File, name string, most int, what string, visit func(*scanner, xml.StartElement) error) error {
	s, err := scan(part)
	for count := 0; err == nil; {
		var token xml.Token
		token, err = s.Token()
		if start, ok := token.(xml.StartElement); ok && (name == "" || start.Name.Local == name) {
			if count++; count > most {
				return LimitError(fmt.Sprintf("it has more than %d %s", most, what))
			}
			s.renew()
			err = visit(s, start)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// A scanner reads a part's XML, and fails if it takes more than mostRowBytes without being renewed.
type scanner struct {
	*xml.Decoder
	part io.Reader
	left int
}

// scan opens a part, which needs no closing.
func scan(part *zip.File) (*scanner, error) {
	content, err := part.Open()
	s := &scanner{part: content, left: mostRowBytes}
	s.Decoder = xml.NewDecoder(s)
	return s, err
}

func (s *scanner) renew() { s.left = mostRowBytes }

func (s *scanner) Read(p []byte) (int, error) {
	if s.left <= 0 {
		return 0, LimitError(fmt.Sprintf("one of its rows or texts takes more than %d MB", mostRowBytes>>20))
	}
	n, err := s.part.Read(p)
	s.left -= n
	return n, err
}
