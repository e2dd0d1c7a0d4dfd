package api

import "strings"

// An Argument is something that a caller can give when it resumes a task, by its flag's name.
type Argument string

// The arguments.
const (
	ArgPick    Argument = "pick"
	ArgSteps   Argument = "steps"
	ArgBefore  Argument = "before"
	ArgSuccess Argument = "success"
	ArgRest    Argument = "rest"
	ArgOutcome Argument = "outcome"
	ArgConfirm Argument = "confirm"
	ArgAccept  Argument = "accept"
	ArgSkip    Argument = "skip"
	ArgDialog  Argument = "dialog"
	ArgInput   Argument = "input"
	ArgOrigin  Argument = "allow-origin"
	ArgBudget  Argument = "budget"
	ArgChooser Argument = "chooser"
)

// A Remedy is one way to resume a task. Without an argument it is a plain resume.
type Remedy struct {
	With Argument `json:"with,omitempty"`
	// Key names the input or the budget that Value is for.
	Key   string `json:"key,omitempty"`
	Value string `json:"value,omitempty"`
	// And is a second argument that goes with the first.
	And Argument `json:"and,omitempty"`
	// Purpose completes the phrase: "to look again", "that go another way".
	Purpose string `json:"purpose,omitempty"`
}

// For returns the remedy with a purpose.
func (r Remedy) For(purpose string) Remedy {
	r.Purpose = purpose
	return r
}

// Advice is why a task stopped and how it can go on, before a front door has worded it.
type Advice struct {
	Cause string `json:"cause"`
	// First is what to do before resuming: "check what happened, then".
	First    string   `json:"first,omitempty"`
	Remedies []Remedy `json:"remedies,omitempty"`
}

// A Wording spells an argument, with its key and value if it has any, as one front door takes it.
type Wording func(argument Argument, key, value string) string

// Flags is the command line's wording.
func Flags(argument Argument, key, value string) string {
	if key != "" {
		value = key + "=" + value
	}
	return strings.TrimSpace("--" + string(argument) + " " + value)
}

// ToolArguments is the wording of the MCP tools and the REPL.
func ToolArguments(argument Argument, key, value string) string {
	name := strings.ReplaceAll(string(argument), "-", "_")
	if argument == ArgInput {
		name = "inputs"
	}
	if key != "" {
		value = "{" + key + ": " + value + "}"
	}
	return strings.TrimSpace("`" + name + "` " + value)
}

// Wording is that of the caller's front door.
func (c Caller) Wording() Wording {
	if c.Agent {
		return ToolArguments
	}
	return Flags
}

// Of spells an argument alone.
func (w Wording) Of(argument Argument) string { return w(argument, "", "") }

// Message is the advice as one sentence.
func (a Advice) Message(words Wording) string {
	var ways []string
	for _, r := range a.Remedies {
		way := ""
		if r.With != "" {
			way = "with " + words(r.With, r.Key, r.Value)
		}
		if r.And != "" {
			way += " and " + words.Of(r.And)
		}
		ways = append(ways, strings.TrimSpace(way+" "+r.Purpose))
	}
	if len(ways) == 0 {
		return a.Cause
	}
	if last := len(ways) - 1; last > 0 {
		ways[last] = "or " + ways[last]
	}
	return a.Cause + "; " + strings.TrimSpace(a.First+" resume "+strings.Join(ways, ", "))
}

// Word puts the result's advice into its message.
func (r *Result) Word(words Wording) {
	if r.Why.Cause = r.Message; r.Advice != nil {
		r.Message, r.Why, r.Advice = r.Advice.Message(words), *r.Advice, nil
	}
}

// word words each result in a call's answer.
func word(answer any, words Wording) {
	switch a := answer.(type) {
	case interface{ Word(Wording) }:
		a.Word(words)
	case *Timeline:
		a.Result.Word(words)
	case *Row:
		a.Result.Word(words)
	case *[]Listed:
		for i := range *a {
			(*a)[i].Result.Word(words)
		}
	}
}
