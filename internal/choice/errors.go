package choice

import (
	"errors"
	"fmt"
)

var (
	// ErrInvalidAnswer marks an answer that must cause no action.
	ErrInvalidAnswer = errors.New("the model gave an invalid answer")
	// ErrTooLarge marks a request that the model may take once it is smaller.
	ErrTooLarge = errors.New("the request is too large for the model")
)

// Unavailable is a model that could not be asked: the reason model_unavailable.
type Unavailable struct {
	// Model is local, jev, openai or text.
	Model string
	// Cause says what went wrong, and Fix what the user can do about it.
	Cause, Fix string
}

func (e *Unavailable) Error() string {
	return fmt.Sprintf("the %s model is unavailable: %s; %s", e.Model, e.Cause, e.Fix)
}
