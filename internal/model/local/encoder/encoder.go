// Package encoder runs an XLM-RoBERTa sentence encoder in Go: a text in, the
// vector of its first token out. Start with [Open].
package encoder

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
)

// An Encoder is safe for concurrent use.
type Encoder struct {
	*tokenizer
	width, heads int
	epsilon      float32

	file *tensorFile
	// words is nine tenths of the model and a text needs a few rows of it,
	// so it stays on disk.
	words     tensor
	positions []float32
	kind      []float32
	norm      norm
	layers    []layer
}

type layer struct {
	query, key, value, mix, up, down linear
	afterMix, afterDown              norm
}

type norm struct{ gain, bias []float32 }

type config struct {
	Type       string  `json:"model_type"`
	Activation string  `json:"hidden_act"`
	Width      int     `json:"hidden_size"`
	Inner      int     `json:"intermediate_size"`
	Heads      int     `json:"num_attention_heads"`
	Layers     int     `json:"num_hidden_layers"`
	Positions  int     `json:"max_position_embeddings"`
	Kinds      int     `json:"type_vocab_size"`
	Epsilon    float32 `json:"layer_norm_eps"`
}

// firstPosition is where RoBERTa starts counting: after the padding's id.
const firstPosition = 2

// Open loads config.json, tokenizer.json and model.safetensors from dir.
func Open(dir string) (*Encoder, error) {
	text, err := os.ReadFile(filepath.Join(dir, "config.json"))
	if err != nil {
		return nil, err
	}
	var c config
	if err := json.Unmarshal(text, &c); err != nil {
		return nil, fmt.Errorf("config.json: %w", err)
	}
	if c.Type != "xlm-roberta" || c.Activation != "gelu" || min(c.Width, c.Inner, c.Heads, c.Layers, c.Kinds) < 1 ||
		c.Width%c.Heads != 0 || c.Width%tileColumns != 0 || c.Inner%tileColumns != 0 || c.Positions < firstPosition+maxTokens {
		return nil, errors.New("config.json does not describe a supported XLM-RoBERTa encoder")
	}
	e := &Encoder{width: c.Width, heads: c.Heads, epsilon: c.Epsilon}
	if text, err = os.ReadFile(filepath.Join(dir, "tokenizer.json")); err != nil {
		return nil, err
	}
	if e.tokenizer, err = parseTokenizer(text); err != nil {
		return nil, fmt.Errorf("tokenizer.json: %w", err)
	}
	if e.file, err = openTensors(filepath.Join(dir, "model.safetensors")); err != nil {
		return nil, err
	}
	if err := e.load(c); err != nil {
		return nil, errors.Join(fmt.Errorf("model.safetensors: %w", err), e.Close())
	}
	return e, nil
}

func (e *Encoder) load(c config) (err error) {
	// After the first failure these do nothing, so that it is checked once.
	read := func(name string, shape ...int) (values []float32) {
		if err == nil {
			values, err = e.file.read(name, shape...)
		}
		return values
	}
	readNorm := func(name string) norm {
		return norm{read(name+".LayerNorm.weight", c.Width), read(name+".LayerNorm.bias", c.Width)}
	}
	readLinear := func(name string, outputs, inputs int) linear {
		weights, bias := read(name+".weight", outputs, inputs), read(name+".bias", outputs)
		if err != nil {
			return linear{}
		}
		return newLinear(weights, bias)
	}

	e.words, err = e.file.find("embeddings.word_embeddings.weight", e.size, c.Width)
	e.positions = read("embeddings.position_embeddings.weight", c.Positions, c.Width)
	e.kind = read("embeddings.token_type_embeddings.weight", c.Kinds, c.Width)
	e.norm = readNorm("embeddings")
	for i := 0; i < c.Layers && err == nil; i++ {
		name := fmt.Sprintf("encoder.layer.%d.", i)
		e.layers = append(e.layers, layer{
			query:     readLinear(name+"attention.self.query", c.Width, c.Width),
			key:       readLinear(name+"attention.self.key", c.Width, c.Width),
			value:     readLinear(name+"attention.self.value", c.Width, c.Width),
			mix:       readLinear(name+"attention.output.dense", c.Width, c.Width),
			afterMix:  readNorm(name + "attention.output"),
			up:        readLinear(name+"intermediate.dense", c.Inner, c.Width),
			down:      readLinear(name+"output.dense", c.Width, c.Inner),
			afterDown: readNorm(name + "output"),
		})
	}
	return err
}

// Close closes the file of weights.
func (e *Encoder) Close() error { return e.file.Close() }

// Encode returns a unit vector for each result of Tokenize. The texts lie end to
// end in one matrix, without padding, so the weights are gone through once.
func (e *Encoder) Encode(texts [][]int) ([][]float32, error) {
	starts := []int{0}
	for i, ids := range texts {
		starts = append(starts, starts[i]+len(ids))
	}
	rows := starts[len(texts)]
	var x, query, key, value, mixed, inner, out matrix
	x.resize(rows, e.width)
	for t, ids := range texts {
		for p, id := range ids {
			row := x.row(starts[t] + p)
			if err := e.file.readAt(row, e.words, id*e.width); err != nil {
				return nil, fmt.Errorf("model.safetensors: %w", err)
			}
			add(row, e.positions[(firstPosition+p)*e.width:])
			add(row, e.kind)
			e.normalize(row, e.norm)
		}
	}

	for n, l := range e.layers {
		l.key.apply(&key, &x)
		l.value.apply(&value, &x)
		asking := starts
		if n == len(e.layers)-1 {
			// Only first tokens are wanted from the last layer.
			asking = make([]int, len(starts))
			for t := range texts {
				copy(x.row(t), x.row(starts[t]))
				asking[t+1] = t + 1
			}
			x.resize(len(texts), e.width)
		}
		l.query.apply(&query, &x)
		mixed.resize(x.rows, e.width)
		for t := range texts {
			for r := asking[t]; r < asking[t+1]; r++ {
				e.attend(mixed.row(r), query.row(r), &key, &value, starts[t], starts[t+1])
			}
		}
		l.mix.apply(&out, &mixed)
		e.addAndNormalize(&x, &out, l.afterMix)
		l.up.apply(&inner, &x)
		gelu(inner.values[:inner.rows*inner.columns])
		l.down.apply(&out, &inner)
		e.addAndNormalize(&x, &out, l.afterDown)
	}

	vectors := make([][]float32, len(texts))
	for t := range texts {
		vectors[t] = Unit(slices.Clone(x.row(t)))
	}
	return vectors, nil
}

// attend mixes the values of rows from..to by how well their keys fit query.
func (e *Encoder) attend(out, query []float32, key, value *matrix, from, to int) {
	size := e.width / e.heads
	scale := float32(1 / math.Sqrt(float64(size)))
	var buffer [maxTokens]float32
	weights := buffer[:to-from]
	clear(out)
	for head := 0; head < e.width; head += size {
		for i := range weights {
			weights[i] = scale * Dot(query[head:head+size], key.row(from + i)[head:])
		}
		top, sum := slices.Max(weights), float32(0)
		for i, w := range weights {
			weights[i] = float32(math.Exp(float64(w - top)))
			sum += weights[i]
		}
		part := out[head : head+size]
		for i, w := range weights {
			w /= sum
			for j, v := range value.row(from + i)[head:][:len(part)] {
				part[j] += w * v
			}
		}
	}
}

func (e *Encoder) addAndNormalize(x, change *matrix, n norm) {
	for r := range x.rows {
		add(x.row(r), change.row(r))
		e.normalize(x.row(r), n)
	}
}

func (e *Encoder) normalize(row []float32, n norm) {
	var mean float32
	for _, v := range row {
		mean += v
	}
	mean /= float32(len(row))
	for i := range row {
		row[i] -= mean
	}
	scale := float32(1 / math.Sqrt(float64(Dot(row, row)/float32(len(row))+e.epsilon)))
	for i, v := range row {
		row[i] = v*scale*n.gain[i] + n.bias[i]
	}
}
