package xlsx

import (
	"archive/zip"
	"encoding/xml"
	"regexp"
	"strconv"
	"strings"

	"github.com/errand-gui/errand/internal/batch/spill"
)

// texts holds those that a workbook's cells share, in a file. excelize would keep 50 bytes of memory for each.
type texts struct {
	spill.File
	// ends says where each one ends. mostUnpacked is within its range.
	ends []uint32
}

// escaped is how a workbook spells a character that XML does not allow.
var escaped = regexp.MustCompile(`_x[[:xdigit:]]{4}_`)

func (t *texts) read(part *zip.File) error {
	var end uint32
	return survey(part, "si", mostTexts, "different texts", func(s *scanner, start xml.StartElement) error {
		var item struct {
			Plain string   `xml:"t"`
			Runs  []string `xml:"r>t"`
		}
		if err := s.DecodeElement(&item, &start); err != nil {
			return err
		}
		text := escaped.ReplaceAllStringFunc(item.Plain+strings.Join(item.Runs, ""), func(code string) string {
			character, _ := strconv.ParseUint(code[2:6], 16, 16) // it has matched
			return string(rune(character))
		})
		end += uint32(len(text))
		t.ends = append(t.ends, end)
		t.Append([]byte(text))
		return t.Err()
	})
}

func (t *texts) has(number int) bool { return number >= 0 && number < len(t.ends) }

func (t *texts) at(number int) (string, error) {
	var start uint32
	if number > 0 {
		start = t.ends[number-1]
	}
	return string(t.Slice(int64(start), int(t.ends[number]-start))), t.Err()
}
