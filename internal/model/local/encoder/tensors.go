package encoder

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
)

// A tensorFile is a safetensors file of bfloat16 values: the length of a
// header, the header as JSON, then the data.
type tensorFile struct {
	io.ReaderAt
	io.Closer
	tensors    map[string]tensor
	data, size int64
}

type tensor struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

func openTensors(path string) (*tensorFile, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	f, err := parseTensors(file, info.Size())
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", info.Name(), err), file.Close())
	}
	f.Closer = file
	return f, nil
}

func parseTensors(r io.ReaderAt, size int64) (*tensorFile, error) {
	var length int64
	if err := binary.Read(io.NewSectionReader(r, 0, size), binary.LittleEndian, &length); err != nil {
		return nil, err
	}
	if length < 0 || length > size-8 {
		return nil, errors.New("the header is longer than the file")
	}
	f := &tensorFile{ReaderAt: r, data: 8 + length, size: size}
	if err := json.NewDecoder(io.NewSectionReader(r, 8, length)).Decode(&f.tensors); err != nil {
		return nil, err
	}
	return f, nil
}

// find returns a tensor that has this shape and lies within the file.
func (f *tensorFile) find(name string, shape ...int) (tensor, error) {
	t, ok := f.tensors[name]
	if !ok || t.Type != "BF16" || !slices.Equal(t.Shape, shape) {
		return t, fmt.Errorf("there is no BF16 tensor %s of shape %v", name, shape)
	}
	bytes := 2.0 // a float, so that an absurd shape cannot overflow
	for _, n := range shape {
		bytes *= float64(n)
	}
	if from, to := t.Offsets[0], t.Offsets[1]; from < 0 || to < from || to > f.size-f.data || float64(to-from) != bytes {
		return t, fmt.Errorf("tensor %s is cut short", name)
	}
	return t, nil
}

func (f *tensorFile) read(name string, shape ...int) ([]float32, error) {
	t, err := f.find(name, shape...)
	if err != nil {
		return nil, err
	}
	values := make([]float32, (t.Offsets[1]-t.Offsets[0])/2)
	return values, f.readAt(values, t, 0)
}

// readAt fills values from the tensor, starting at its index'th value.
func (f *tensorFile) readAt(values []float32, t tensor, index int) error {
	raw := make([]byte, 2*len(values))
	if n, err := f.ReadAt(raw, f.data+t.Offsets[0]+2*int64(index)); n < len(raw) {
		return err
	}
	for i := range values {
		values[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(raw[2*i:])) << 16)
	}
	return nil
}
