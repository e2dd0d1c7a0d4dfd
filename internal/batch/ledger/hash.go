package ledger

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"database/sql/driver"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
	"modernc.org/sqlite"

	"github.com/errand-gui/errand/internal/atomicfile"
)

// hashSize is the length of a cell's hash. Hashes are stored, so how they are made never changes.
const hashSize = 8

// A hasher keys every hash that is stored, since any value may turn out to be a password.
// Its key is in a file of its own, so that nothing can be guessed from a copy of the ledger.
type hasher struct {
	key   []byte
	block cipher.Block
}

func loadHasher(path string) (hasher, error) {
	key, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		key = []byte(rand.Text())
		err = atomicfile.Write(path, key, 0o600)
	}
	return hasherOf(key), err
}

func hasherOf(key []byte) hasher {
	sum := sha256.Sum256(key)
	block, _ := aes.NewCipher(sum[:]) // the size is right
	return hasher{key, block}
}

// The migration from format 1, whose hashes had no key, calls keyed(key, hashes, size of one).
func init() {
	sqlite.MustRegisterDeterministicScalarFunction("keyed", 3, func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
		key, _ := args[0].([]byte)
		plain, _ := args[1].([]byte)
		size, _ := args[2].(int64)
		h, all := hasherOf(key), []byte{}
		for one := range slices.Chunk(plain, int(size)) {
			all = append(all, h.keyed(one)...)
		}
		return all, nil
	})
}

// keyed takes a hash of up to 16 bytes to another of its length. One of just 16 can be had back.
func (h hasher) keyed(plain []byte) []byte {
	block := make([]byte, aes.BlockSize)
	copy(block, plain)
	h.block.Encrypt(block, block)
	return block[:len(plain)]
}

func (h hasher) unkeyed(whole []byte) []byte {
	block := make([]byte, aes.BlockSize)
	copy(block, whole)
	h.block.Decrypt(block, block)
	return block
}

// digest keys one that [Digest] made.
func (h hasher) digest(plain string) string {
	data, _ := hex.DecodeString(plain)
	return hex.EncodeToString(h.keyed(data))
}

// mark tells one key from another.
func (h hasher) mark() int32 { return int32(binary.BigEndian.Uint32(h.keyed(make([]byte, 4))) >> 1) }

func (h hasher) cell(column, cell string, secret bool) uint64 {
	return binary.BigEndian.Uint64(h.keyed(plainHash(column, cell, secret)))
}

func plainHash(column, cell string, secret bool) []byte {
	if !secret { // saving a file anew may change its spacing and its form of accents
		cell = norm.NFC.String(strings.Join(strings.Fields(cell), " "))
	}
	sum := sha256.Sum256([]byte(column + "\x00" + cell))
	return sum[:hashSize]
}

// SecretDigest is [Digest] for what may hold a secret.
func (l *Ledger) SecretDigest(value any) string {
	data, _ := json.Marshal(value) // it is only given plain data
	mac := hmac.New(sha256.New, l.hasher.key)
	mac.Write(data)
	return fmt.Sprintf("%.8x", mac.Sum(nil))
}

func pack(hashes []uint64) []byte {
	packed := make([]byte, 0, len(hashes)*hashSize)
	for _, hash := range hashes {
		packed = binary.BigEndian.AppendUint64(packed, hash)
	}
	return packed
}

func unpack(packed []byte) []uint64 {
	hashes := slices.Grow([]uint64(nil), len(packed)/hashSize)
	for ; len(packed) >= hashSize; packed = packed[hashSize:] {
		hashes = append(hashes, binary.BigEndian.Uint64(packed))
	}
	return hashes
}

// A hashList scans what pack made.
type hashList []uint64

func (list *hashList) Scan(stored any) error {
	packed, _ := stored.([]byte)
	*list = unpack(packed)
	return nil
}

// mix makes one hash of those at some places.
func mix(hashes []uint64, places []int) (mixed uint64) {
	for _, place := range places {
		mixed = mixed*0x9e3779b97f4a7c15 + hashes[place]
	}
	return mixed
}
