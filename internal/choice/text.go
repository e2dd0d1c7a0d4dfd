package choice

import (
	"context"
	"encoding/json"
)

// A TextHelper writes the text of one field.
type TextHelper interface {
	// Write may decline, which is not an error. Its errors are those of
	// [Chooser.Ask], and with one the Text still lists the calls made.
	Write(ctx context.Context, request TextRequest) (Text, error)
}

// A TextRequest is sent as it is: the caller keeps secrets out of it.
type TextRequest struct {
	Goal  string  `json:"goal"`
	Field Control `json:"field"`
	// Current is what the field holds now.
	Current   string `json:"current_value,omitempty"`
	PageTitle string `json:"page_title,omitempty"`
	PageText  string `json:"page_text,omitempty"`
	// Recent describes the last few actions, oldest first.
	Recent []string `json:"recent_actions,omitempty"`
}

// A Text is the answer to a TextRequest.
type Text struct {
	// Value is not blank, unless Declined is set or there was an error.
	Value string
	// Declined means that the goal gives no value for this field.
	Declined bool
	// Sent holds each request body as it was sent, for the journal.
	Sent  []json.RawMessage
	Calls []Call
}
