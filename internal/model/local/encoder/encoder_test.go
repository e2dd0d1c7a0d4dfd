package encoder

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestProduct(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	values := func(n int) []float32 {
		out := make([]float32, n)
		for i := range out {
			out[i] = float32(random.NormFloat64())
		}
		return out
	}
	for range 50 {
		rows, inputs, outputs := 1+random.IntN(20), 1+random.IntN(70), tileColumns*(1+random.IntN(3))
		weights, bias := values(outputs*inputs), values(outputs)
		var x, out matrix
		x.resize(rows, inputs)
		copy(x.values, values(rows*inputs))
		l := newLinear(weights, bias)
		l.apply(&out, &x)
		portable := make([]float32, tileRows*tileColumns)
		tileInGo(portable, tileColumns, x.values, inputs, l.weights, bias)
		for r := range rows {
			for c := range outputs {
				want := bias[c] + Dot(x.row(r), weights[c*inputs:])
				got := []float32{out.row(r)[c]}
				if r < tileRows && c < tileColumns {
					got = append(got, portable[r*tileColumns+c])
				}
				if slices.ContainsFunc(got, func(v float32) bool { return math.Abs(float64(v-want)) > 1e-4 }) {
					t.Fatalf("%d×%d by %d×%d: [%d,%d] is %v, want %v", rows, inputs, inputs, outputs, r, c, got, want)
				}
			}
		}
	}
}

func TestGELU(t *testing.T) {
	inputs := []float32{-geluReach, geluReach, math.Nextafter32(geluReach, 0)}
	for x := float32(-9); x < 9; x += 0.0137 {
		inputs = append(inputs, x)
	}
	got := slices.Clone(inputs)
	gelu(got)
	for i, x := range inputs {
		if want := float64(x) * (1 + math.Erf(float64(x)/math.Sqrt2)) / 2; math.Abs(float64(got[i])-want) > 5e-6 {
			t.Errorf("gelu(%v) = %v, want %v", x, got[i], want)
		}
	}
}

const smallTokenizer = `{"model": {"type": "Unigram", "vocab": [["<s>",0],["<pad>",0],["</s>",0],["<unk>",0],
	["▁",-2],["a",-3],["b",-3],["▁a",-4],["ab",-3.5]]}}`

func TestTokenize(t *testing.T) {
	tokens, err := parseTokenizer([]byte(smallTokenizer))
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string][]int{
		"":      {0, 2},
		"ab":    {0, 4, 8, 2}, // not the longest first piece
		" a\tb": {0, 7, 4, 6, 2},
		"ａ??b":  {0, 7, 3, 6, 2},
		"</s>":  {0, 4, 3, 2},
	} {
		if got := tokens.Tokenize(text); !slices.Equal(got, want) {
			t.Errorf("%q gives %v, want %v", text, got, want)
		}
	}
}

func FuzzTokenize(f *testing.F) {
	f.Add([]byte(smallTokenizer), "ab \xff\u200b<s>")
	f.Add([]byte(smallTokenizer), strings.Repeat("a ", 500))
	f.Fuzz(func(t *testing.T, file []byte, text string) {
		tokens, err := parseTokenizer(file)
		if err != nil {
			return
		}
		ids := tokens.Tokenize(text)
		if len(ids) > maxTokens || ids[0] != startID || ids[len(ids)-1] != endID ||
			slices.ContainsFunc(ids[1:len(ids)-1], func(id int) bool { return id < unknownID || id >= tokens.size }) {
			t.Errorf("%q gives %v", text, ids)
		}
	})
}

func safetensors(offsets string) []byte {
	header := `{"__metadata__":{"format":"pt"},"w":{"dtype":"BF16","shape":[2],"data_offsets":` + offsets + `}}`
	return append(append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...), 0x80, 0x3f, 0x20, 0xc0)
}

func readTensor(file []byte) ([]float32, error) {
	f, err := parseTensors(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, err
	}
	return f.read("w", 2)
}

func TestTensors(t *testing.T) {
	whole := safetensors("[0,4]")
	if values, err := readTensor(whole); err != nil || !slices.Equal(values, []float32{1, -2.5}) {
		t.Errorf("got %v, %v", values, err)
	}
	for _, file := range [][]byte{nil, whole[:20], whole[:len(whole)-1], safetensors("[-4,0]"), safetensors("[0,2]")} {
		if values, err := readTensor(file); err == nil {
			t.Errorf("%q gave %v", file, values)
		}
	}
}

func FuzzTensors(f *testing.F) {
	f.Add(safetensors("[0,4]"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if values, err := readTensor(file); err == nil && len(values) != 2 {
			t.Errorf("got %v", values)
		}
	})
}
