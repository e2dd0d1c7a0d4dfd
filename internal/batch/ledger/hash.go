package ledger

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/errand-gui/errand/internal/atomicfile"
)

// hashSize is the length of a cell's hash. Hashes are stored, so how they are made never changes.
const hashSize = 8

// A hasher hashes cells. Its key is in a file of its own, so that a secret cannot be guessed from a copy of the ledger.
type hasher struct{ key []byte }

func newHasher(folder string) (h hasher, err error) {
	path := filepath.Join(folder, "ledger.key")
	if h.key, err = os.ReadFile(path); errors.Is(err, fs.ErrNotExist) {
		h.key = []byte(rand.Text())
		err = atomicfile.Write(path, h.key, 0o600)
	}
	return h, err
}

func (h hasher) cell(column, cell string, secret bool) uint64 {
	if secret {
		return binary.BigEndian.Uint64(h.keyed([]byte(column + "\x00" + cell)))
	}
	// Saving a file anew may change its spacing and its form of accents.
	sum := sha256.Sum256([]byte(column + "\x00" + norm.NFC.String(strings.Join(strings.Fields(cell), " "))))
	return binary.BigEndian.Uint64(sum[:])
}

func (h hasher) keyed(data []byte) []byte {
	mac := hmac.New(sha256.New, h.key)
	mac.Write(data)
	return mac.Sum(nil)
}

// SecretDigest is [Digest] for what may hold a secret.
func (l *Ledger) SecretDigest(value any) string {
	data, _ := json.Marshal(value) // it is only given plain data
	return fmt.Sprintf("%.8x", l.hasher.keyed(data))
}

func pack(hashes []uint64) (packed []byte) {
	for _, hash := range hashes {
		packed = binary.BigEndian.AppendUint64(packed, hash)
	}
	return packed
}

// A hashList scans what pack made.
type hashList []uint64

func (list *hashList) Scan(stored any) error {
	for packed, _ := stored.([]byte); len(packed) >= hashSize; packed = packed[hashSize:] {
		*list = append(*list, binary.BigEndian.Uint64(packed))
	}
	return nil
}

// mix makes one hash of those at some places.
func mix(hashes []uint64, places []int) (mixed uint64) {
	for _, place := range places {
		mixed = mixed*0x9e3779b97f4a7c15 + hashes[place]
	}
	return mixed
}
