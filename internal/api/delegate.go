package api

// Delegated holds the fields of a jev-gui-delegate result that errand's own lacks.
type Delegated struct {
	// ResumeToken is the task's id.
	ResumeToken string `json:"resume_token"`
	// Completed and Remaining are steps' ids.
	Completed         []string           `json:"completed"`
	Remaining         []string           `json:"remaining"`
	EscalationReason  *string            `json:"escalation_reason"`
	EscalationContext *EscalationContext `json:"escalation_context"`
	Verification      []Verified         `json:"verification,omitempty"`
}

// An EscalationContext is what a decision_override is made from.
type EscalationContext struct {
	StepID string `json:"step_id"`
	Intent string `json:"intent"`
	// Fingerprint stands for this stop: its step, its page and its candidates.
	Fingerprint string               `json:"observation_fingerprint"`
	Candidates  []DelegatedCandidate `json:"candidates"`
}

// A DelegatedCandidate is a Candidate, whose ID is its ref.
type DelegatedCandidate struct {
	ID    string `json:"id"`
	Role  string `json:"role"`
	Label string `json:"label"`
}

// Verified is one success condition, counted from 0, that was observed.
type Verified struct {
	Condition int    `json:"condition"`
	Kind      string `json:"kind"`
	Surface   string `json:"surface"`
	Passed    bool   `json:"passed"`
}

// DelegatedUsage is Usage's ModelCalls and MS, by that project's names.
type DelegatedUsage struct {
	JevRequests int   `json:"jev_requests"`
	ElapsedMS   int64 `json:"elapsed_ms"`
}
