package encoder

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"unicode"

	unorm "golang.org/x/text/unicode/norm"
)

// maxTokens bounds the cost of one text. Labels and requests are far shorter.
const maxTokens = 64

// The ids that XLM-RoBERTa reserves; its pieces come after them.
const (
	startID   = 0
	endID     = 2
	unknownID = 3
)

// A tokenizer is a SentencePiece unigram model: it cuts each word into the
// pieces whose scores have the greatest sum.
type tokenizer struct {
	pieces  map[string]piece
	size    int
	longest int
	unknown float64
}

type piece struct {
	id    int32
	score float32
}

func parseTokenizer(text []byte) (*tokenizer, error) {
	var file struct {
		Model struct {
			Type  string   `json:"type"`
			Vocab [][2]any `json:"vocab"`
		} `json:"model"`
	}
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	vocab := file.Model.Vocab
	if file.Model.Type != "Unigram" || len(vocab) <= unknownID {
		return nil, errors.New("it is not a unigram tokenizer")
	}
	t := &tokenizer{pieces: make(map[string]piece, len(vocab)), size: len(vocab)}
	for id, entry := range vocab {
		text, isText := entry[0].(string)
		score, isScore := entry[1].(float64)
		if !isText || !isScore {
			return nil, errors.New("an entry is not a piece and its score")
		}
		// Text on a page never becomes a control token.
		if id > unknownID && text != "<mask>" {
			t.pieces[text] = piece{int32(id), float32(score)}
			t.longest = max(t.longest, len(text))
			t.unknown = min(t.unknown, score-10)
		}
	}
	return t, nil
}

// Tokenize returns the ids of text, between the start and end marks.
// It keeps the beginning of a text that has too many.
func (t *tokenizer) Tokenize(text string) []int {
	ids := []int{startID}
	text = text[:min(len(text), maxTokens*t.longest)]
	for word := range strings.FieldsSeq(strings.Map(clean, unorm.NFKC.String(text))) {
		ids = append(ids, t.cut("▁"+word)...)
	}
	return append(ids[:min(len(ids), maxTokens-1)], endID)
}

// clean does what SentencePiece's normalizer does beyond NFKC.
func clean(r rune) rune {
	switch {
	case unicode.IsSpace(r), r >= '\u200b' && r <= '\u200f', r == '\ufeff', r == unicode.ReplacementChar, r == '▁':
		return ' '
	case unicode.IsControl(r):
		return -1
	}
	return r
}

func (t *tokenizer) cut(word string) []int {
	var bounds []int
	for i := range word {
		bounds = append(bounds, i)
	}
	bounds = append(bounds, len(word))

	// best[n] is the last piece of the best way to cut the first n characters.
	type step struct {
		score    float64
		from, id int
	}
	best := make([]step, len(bounds))
	for to := 1; to < len(bounds); to++ {
		best[to] = step{math.Inf(-1), to - 1, unknownID}
		for from := to - 1; from >= 0 && (from == to-1 || bounds[to]-bounds[from] <= t.longest); from-- {
			next := step{best[from].score + t.unknown, from, unknownID}
			if p, ok := t.pieces[word[bounds[from]:bounds[to]]]; ok {
				next = step{best[from].score + float64(p.score), from, int(p.id)}
			} else if from < to-1 {
				continue
			}
			if next.score >= best[to].score {
				best[to] = next
			}
		}
	}

	var ids []int
	for at := len(best) - 1; at > 0; at = best[at].from {
		if id := best[at].id; id != unknownID || len(ids) == 0 || ids[len(ids)-1] != unknownID {
			ids = append(ids, id)
		}
	}
	slices.Reverse(ids)
	return ids
}
