package pixels

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"image"
	"image/draw"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	xdraw "golang.org/x/image/draw"
)

// An OCR reads text by Tesseract, and remembers what it has read. It serves one goroutine.
type OCR struct {
	// Program is Tesseract's path, or empty if it is not installed. Languages is its -l.
	Program, Languages string
	Env                []string

	known map[uint64]string
}

// ErrNoOCR means that text cannot be read from pixels.
var ErrNoOCR = errors.New("reading pixels needs Tesseract, which is not installed; install it (the package tesseract-ocr or tesseract), or set ERRAND_TESSERACT to its path")

const (
	// lineHeight is how tall a run is made for Tesseract, which misreads small print.
	lineHeight = 36
	margin     = 24
	// linesAtOnce keeps a sheet below Tesseract's limit of 32,767 pixels.
	linesAtOnce = 200
	widestLine  = 8000
	// leastSure is the confidence, of 100, below which a word is taken for an icon.
	leastSure = 35
	mostKnown = 20000
)

var seed = maphash.MakeSeed()

// printOf is a hash of an area's pixels.
func printOf(picture *image.Gray, area image.Rectangle) uint64 {
	var h maphash.Hash
	h.SetSeed(seed)
	area = area.Intersect(picture.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		_, _ = h.Write(picture.Pix[picture.PixOffset(area.Min.X, y):][:area.Dx()]) // it never fails
		_ = h.WriteByte(0)
	}
	return h.Sum64()
}

// read fills in the text of each run. Only those whose pixels are new go to Tesseract, as one sheet.
func (o *OCR) read(ctx context.Context, picture *image.Gray, runs []*segment) error {
	if o.Program == "" {
		return nil
	}
	if o.known == nil || len(o.known) > mostKnown {
		o.known = map[uint64]string{}
	}
	prints := make([]uint64, len(runs))
	var unread []int
	for i, run := range runs {
		prints[i] = printOf(picture, run.box)
		if _, known := o.known[prints[i]]; !known && !slices.Contains(prints[:i], prints[i]) {
			unread = append(unread, i)
		}
	}
	for batch := range slices.Chunk(unread, linesAtOnce) {
		var lines []*image.Gray
		for _, i := range batch {
			lines = append(lines, enlarged(picture, runs[i].box))
		}
		texts, err := o.recognise(ctx, lines)
		if err != nil {
			return err
		}
		for n, i := range batch {
			o.known[prints[i]] = texts[n]
		}
	}
	for i, run := range runs {
		run.text = o.known[prints[i]]
	}
	return nil
}

// inked returns an area as black on white, whatever its colours were.
func inked(picture *image.Gray, area image.Rectangle) *image.Gray {
	area = area.Intersect(picture.Rect)
	var counts [256]int
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for _, value := range picture.Pix[picture.PixOffset(area.Min.X, y):][:area.Dx()] {
			counts[value]++
		}
	}
	paper, contrast := uint8(slices.Index(counts[:], slices.Max(counts[:]))), edgeStep
	for value, count := range counts {
		if count > 0 {
			contrast = max(contrast, distance(uint8(value), paper))
		}
	}
	out := image.NewGray(image.Rectangle{Max: area.Size()})
	for y := range area.Dy() {
		for x, value := range picture.Pix[picture.PixOffset(area.Min.X, area.Min.Y+y):][:area.Dx()] {
			out.Pix[y*out.Stride+x] = uint8(255 - 255*distance(value, paper)/contrast)
		}
	}
	return out
}

func enlarged(picture *image.Gray, box image.Rectangle) *image.Gray {
	line := inked(picture, box.Inset(-1))
	factor := min(3, float64(lineHeight)/float64(box.Dy()), widestLine/float64(box.Dx()))
	return resized(line, factor)
}

func resized(picture *image.Gray, factor float64) *image.Gray {
	if factor == 1 {
		return picture
	}
	out := image.NewGray(image.Rect(0, 0, int(float64(picture.Rect.Dx())*factor), int(float64(picture.Rect.Dy())*factor)))
	xdraw.CatmullRom.Scale(out, out.Rect, picture, picture.Rect, draw.Src, nil)
	return out
}

// recognise reads lines. Each is a page of one TIFF, so that no line sways another's reading.
func (o *OCR) recognise(ctx context.Context, lines []*image.Gray) ([]string, error) {
	args := []string{"stdin", "stdout", "--psm", "7", "--dpi", "300", "-c", "tessedit_create_tsv=1", "-c", "tessedit_do_invert=0", "-c", "load_system_dawg=0", "-c", "load_freq_dawg=0"}
	if o.Languages != "" {
		args = append(args, "-l", o.Languages)
	}
	cmd := exec.CommandContext(ctx, o.Program, args...)
	cmd.Env = append(slices.Clip(o.Env), "OMP_THREAD_LIMIT=1") // its threads only fight each other on small pages
	withoutConsole(cmd)
	cmd.Stdin = bytes.NewReader(pagesOf(lines))
	var said bytes.Buffer
	cmd.Stderr = &said
	table, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s failed (%w): %.300s", o.Program, err, strings.Join(strings.Fields(said.String()), " "))
	}
	texts := make([]string, len(lines))
	for row := range strings.Lines(string(table)) {
		cells := strings.Split(strings.TrimRight(row, "\r\n"), "\t")
		if len(cells) != 12 {
			continue
		}
		page, _ := strconv.Atoi(cells[1])
		if sure, _ := strconv.ParseFloat(cells[10], 64); page < 1 || page > len(lines) || strings.TrimSpace(cells[11]) == "" {
			continue
		} else if sure < leastSure {
			// Leaving the word out could make "Bob Smith" of "Bob Smith Jr".
			cells[11] = unreadable
		}
		texts[page-1] = strings.TrimSpace(texts[page-1] + " " + cells[11])
	}
	return texts, nil
}

// unreadable stands for a word that could not be read. It is a letter, so no rung overlooks it.
const unreadable = "ʔ"

// Legible reports whether every word of a node's text could be read.
func Legible(text string) bool { return !strings.Contains(text, unreadable) }
