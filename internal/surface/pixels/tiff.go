package pixels

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
)

// pagesOf writes lines as an uncompressed TIFF of as many pages, each with a white margin.
// Go's TIFF library writes only one page.
func pagesOf(lines []*image.Gray) []byte {
	const width, height, bits, compression, photometric, offset, rowsPerStrip, length = 256, 257, 258, 259, 262, 273, 278, 279
	const long, blackIsZero, uncompressed = 4, 1, 1
	order := binary.LittleEndian
	out := []byte{'I', 'I', 42, 0, 0, 0, 0, 0}
	for _, line := range lines {
		page := image.NewGray(line.Rect.Inset(-margin))
		page.Pix = bytes.Repeat([]byte{255}, len(page.Pix))
		draw.Draw(page, line.Rect, line, line.Rect.Min, draw.Src)
		link, start := len(out)-4, len(out)
		out = append(append(out, page.Pix...), make([]byte, len(page.Pix)%2)...)
		order.PutUint32(out[link:], uint32(len(out)))
		tags := [][2]int{
			{width, page.Rect.Dx()}, {height, page.Rect.Dy()}, {bits, 8}, {compression, uncompressed}, {photometric, blackIsZero},
			{offset, start}, {rowsPerStrip, page.Rect.Dy()}, {length, len(page.Pix)},
		}
		out = order.AppendUint16(out, uint16(len(tags)))
		for _, tag := range tags {
			out = order.AppendUint16(order.AppendUint16(out, uint16(tag[0])), long)
			out = order.AppendUint32(order.AppendUint32(out, 1), uint32(tag[1]))
		}
		out = order.AppendUint32(out, 0)
	}
	return out
}
