package table

import (
	"archive/zip"
	"bufio"
	"fmt"
	"io"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"
)

// textFormat is the built-in number format under which a cell stays text even when it is edited.
const textFormat = 49

func writeWorkbook(w *bufio.Writer, t Table) error {
	book := excelize.NewFile()
	defer book.Close()
	style, err := book.NewStyle(&excelize.Style{NumFmt: textFormat})
	if err != nil {
		return err
	}
	sheet, err := book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return err
	}
	line := 0
	for texts, err := range t.texts {
		if err != nil {
			return err
		}
		line++
		cells := make([]any, len(texts))
		for at, text := range texts {
			// excelize would cut it short without a word.
			if len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
				return fmt.Errorf("in row %d, %q has more than the %d characters that a workbook's cell holds; write .csv or .jsonl", line, t.Columns[at], excelize.TotalCellChars)
			} else if text != "" {
				cells[at] = excelize.Cell{StyleID: style, Value: text}
			}
		}
		if err := sheet.SetRow(fmt.Sprint("A", line), cells); err != nil {
			return fmt.Errorf("row %d does not fit in a workbook (%w); write .csv or .jsonl", line, err)
		}
	}
	if err := sheet.Flush(); err != nil {
		return err
	}
	// Left to itself, excelize packs the whole file in memory.
	book.SetZipWriter(func(io.Writer) excelize.ZipWriter { return zip.NewWriter(w) })
	return book.Write(io.Discard)
}
