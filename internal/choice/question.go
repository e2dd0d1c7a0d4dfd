package choice

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
)

// None is the id of the option that every question has besides its own.
const None = "none"

// A Chooser answers closed questions.
type Chooser interface {
	// Ask puts all the questions at once; read each answer with [Reply.Answer].
	// The error is an [*Unavailable], or wraps [ErrTooLarge], [ErrInvalidAnswer]
	// or the context's. With an error, the Reply still lists the calls made.
	Ask(ctx context.Context, request Request) (Reply, error)
}

// A Request is a state and questions about it. No answer may depend on another.
type Request struct {
	// State is a string, or anything that encodes as a JSON object or array.
	State     any
	Questions []Question
}

// A Question asks for one of its options, or for none.
type Question struct {
	ID string
	// Instructions is a string, or anything that encodes as a JSON object or array.
	Instructions any
	// Options are sent in this order, and then "none".
	Options []Option
	// NoneMeans says when "none" is right. It has a default.
	NoneMeans string
}

// An Option is one possible answer. The model reads both of its fields.
type Option struct {
	ID string
	// Description is nil, a string, or anything that encodes as a JSON object or array.
	Description any
}

// Options encode as one JSON object in their own order, since models lean to
// early options and a map's keys would be sorted (c1, c10, c2).
type Options []Option

// MarshalJSON implements [json.Marshaler].
func (options Options) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for i, option := range options {
		if i > 0 {
			out = append(out, ',')
		}
		id, err := Encode(option.ID)
		if err != nil {
			return nil, err
		}
		description, err := Encode(option.Description)
		if err != nil {
			return nil, err
		}
		out = fmt.Appendf(out, "%s:%s", id, description)
	}
	return append(out, '}'), nil
}

// Encode is [json.Marshal] without the escapes for HTML, which cost tokens
// and hide "&" from a model.
func Encode(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), nil
}

// Offered lists the question's options and then "none".
func (q Question) Offered() Options {
	means := q.NoneMeans
	if means == "" {
		means = "none of the other options fits"
	}
	return append(append(make(Options, 0, len(q.Options)+1), q.Options...), Option{ID: None, Description: means})
}

// Check reports a request whose answers could not be told apart.
func (r Request) Check() error {
	if len(r.Questions) == 0 {
		return errors.New("the request has no question")
	}
	questions := map[string]bool{"": true}
	for _, q := range r.Questions {
		if questions[q.ID] {
			return fmt.Errorf("question id %q is empty or repeated", q.ID)
		}
		questions[q.ID] = true
		if len(q.Options) == 0 {
			return fmt.Errorf("question %q has no option", q.ID)
		}
		options := map[string]bool{"": true, None: true}
		for _, option := range q.Options {
			if options[option.ID] {
				return fmt.Errorf("question %q: option id %q is empty, reserved or repeated", q.ID, option.ID)
			}
			options[option.ID] = true
		}
	}
	return nil
}
