package operation

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
)

// errand knows its own pictures by a comment that holds a hash of the rest. Unlike a list in its home, that
// goes with the file to another checkout, and no longer fits once somebody has drawn on the picture.

const (
	pngHeader      = 8 + 25 // the signature, and the chunk that must come first
	jpegHeader     = 2
	longestPicture = 256 << 20
)

// signed adds the comment to a PNG or a JPEG.
func signed(picture []byte) []byte {
	at, comment := signature(picture)
	return slices.Concat(picture[:at], comment, picture[at:])
}

// signature is a picture's comment, and where that goes.
func signature(picture []byte) (at int, comment []byte) {
	text := fmt.Appendf(nil, "errand %x", sha256.Sum256(picture))
	if !bytes.HasPrefix(picture, []byte("\x89PNG")) {
		return min(jpegHeader, len(picture)), append(binary.BigEndian.AppendUint16([]byte{0xff, 0xfe}, uint16(len(text)+2)), text...)
	}
	chunk := append([]byte("tEXtSoftware\x00"), text...)
	comment = append(binary.BigEndian.AppendUint32(nil, uint32(len(chunk)-4)), chunk...)
	return min(pngHeader, len(picture)), binary.BigEndian.AppendUint32(comment, crc32.ChecksumIEEE(chunk))
}

// isOwnPicture reports whether a file is just as a screenshot step wrote it.
func isOwnPicture(path string, size int64) bool {
	if size > longestPicture {
		return false
	}
	data, _ := os.ReadFile(path) // then it is not known to be one
	at, comment := signature(data)
	return len(data) > at+len(comment) && bytes.Equal(data, signed(slices.Concat(data[:at], data[at+len(comment):])))
}
