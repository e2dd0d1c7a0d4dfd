// Package local chooses by meaning with a pretrained sentence encoder that runs
// inside this process: no key, and nothing leaves the machine.
//
// [Pull] installs the model. A [Model] reads nothing until it is first asked.
package local

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/model/local/encoder"
)

// A Model is safe for concurrent use. Keep one: it stays loaded, and
// remembers the vectors of recent texts.
type Model struct {
	dir string

	mu      sync.Mutex
	encoder *encoder.Encoder
	centre  []float32
	// When recent is full it replaces older, which bounds the memory.
	recent, older map[string][]float32
}

const (
	remembered = 4096
	// batchTokens keeps a batch's rows in the processor's cache, and
	// cancellation prompt.
	batchTokens = 192
	maxWorkers  = 4
)

// New returns the model in dir, which need not be installed yet.
func New(dir string) *Model { return &Model{dir: dir} }

// Close frees the model. Using it again loads it again.
func (m *Model) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	loaded := m.encoder
	m.encoder, m.recent, m.older = nil, nil, nil
	if loaded == nil {
		return nil
	}
	return loaded.Close()
}

// anchors are ordinary labels. Raw vectors of short texts all point much the
// same way; measured from the mean of these, unrelated ones are near cosine 0.
const anchors = "save,search,help,next,account,name,date,email address,settings,new,price,close,share,view details,order,language," +
	"message,file,list,yes,abbrechen,suchen,übersicht,adresse,enviar,ayuda,fecha,cuenta,modifier,accueil," +
	"确定,首页,名称,下载,検索,設定,ログイン,詳細,lưu,tìm kiếm,thông báo,tên"

// load tries again after a failure, as the model may have been pulled since.
func (m *Model) load() (*encoder.Encoder, []float32, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.encoder != nil {
		return m.encoder, m.centre, nil
	}
	if !Installed(m.dir) {
		return nil, nil, NotInstalled()
	}
	loaded, err := encoder.Open(m.dir)
	if err != nil {
		return nil, nil, damaged(err)
	}
	var texts [][]int
	for anchor := range strings.SplitSeq(anchors, ",") {
		texts = append(texts, loaded.Tokenize(anchor))
	}
	vectors, err := loaded.Encode(texts)
	if err != nil {
		return nil, nil, damaged(errors.Join(err, loaded.Close()))
	}
	centre := make([]float32, len(vectors[0]))
	for _, vector := range vectors {
		for i, v := range vector {
			centre[i] += v / float32(len(vectors))
		}
	}
	m.encoder, m.centre = loaded, centre
	return loaded, centre, nil
}

// NotInstalled is the error of a model that has not been pulled.
func NotInstalled() *choice.Unavailable {
	return &choice.Unavailable{Model: "local", Cause: "it is not installed", Fix: "run `errand model pull`"}
}

func damaged(err error) error {
	return &choice.Unavailable{Model: "local", Cause: err.Error(), Fix: "run `errand model pull` to repair it"}
}

// Similarity returns the cosine, from -1 to 1, of each query with each text, as
// cosines[query][text]. Case is ignored. Unrelated labels score near 0, and
// opposites score high. It returns one call, or none if the model did not load.
func (m *Model) Similarity(ctx context.Context, queries, texts []string) (cosines [][]float64, calls []choice.Call, err error) {
	start := time.Now()
	loaded, centre, err := m.load()
	if err != nil {
		return nil, nil, err
	}
	vectors, tokens, err := m.embed(ctx, loaded, centre, slices.Concat(queries, texts))
	calls = []choice.Call{{Model: Name, InputTokens: tokens, Latency: time.Since(start)}}
	if err != nil {
		calls[0].Error = err.Error()
		return nil, calls, err
	}
	cosines = make([][]float64, len(queries))
	for q := range queries {
		for _, text := range vectors[len(queries):] {
			cosines[q] = append(cosines[q], max(-1, min(1, float64(encoder.Dot(vectors[q], text)))))
		}
	}
	return cosines, calls, nil
}

// embed returns centred unit vectors, and how many tokens it had to encode.
func (m *Model) embed(ctx context.Context, loaded *encoder.Encoder, centre []float32, texts []string) (vectors [][]float32, tokens int, err error) {
	type batch struct {
		texts   []string
		ids     [][]int
		tokens  int
		vectors [][]float32
		err     error
	}
	var batches []*batch
	known := map[string][]float32{}
	for i, text := range texts {
		text = strings.ToLower(text)
		texts[i] = text
		if _, seen := known[text]; seen {
			continue
		}
		if known[text] = m.recall(text); known[text] != nil {
			continue
		}
		if len(batches) == 0 || batches[len(batches)-1].tokens >= batchTokens {
			batches = append(batches, &batch{})
		}
		b, ids := batches[len(batches)-1], loaded.Tokenize(text)
		b.texts, b.ids, b.tokens = append(b.texts, text), append(b.ids, ids), b.tokens+len(ids)
		tokens += len(ids)
	}

	var workers sync.WaitGroup
	count := min(runtime.GOMAXPROCS(0), maxWorkers, len(batches))
	for w := range count {
		workers.Go(func() {
			for i := w; i < len(batches) && ctx.Err() == nil; i += count {
				batches[i].vectors, batches[i].err = loaded.Encode(batches[i].ids)
			}
		})
	}
	workers.Wait()
	if err := ctx.Err(); err != nil {
		return nil, tokens, err
	}

	for _, b := range batches {
		if b.err != nil {
			return nil, tokens, damaged(b.err)
		}
		for i, vector := range b.vectors {
			for j, c := range centre {
				vector[j] -= c
			}
			known[b.texts[i]] = encoder.Unit(vector)
		}
	}
	m.remember(known)
	for _, text := range texts {
		vectors = append(vectors, known[text])
	}
	return vectors, tokens, nil
}

func (m *Model) recall(text string) []float32 {
	m.mu.Lock()
	defer m.mu.Unlock()
	if vector, ok := m.recent[text]; ok {
		return vector
	}
	return m.older[text]
}

func (m *Model) remember(vectors map[string][]float32) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for text, vector := range vectors {
		if m.recent == nil || len(m.recent) >= remembered {
			m.older, m.recent = m.recent, map[string][]float32{}
		}
		m.recent[text] = vector
	}
}
