package engine

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/outline"
)

// addDelegated brings jev-gui-delegate's fields up to date with the rest of a result, if the contract asks for them.
func (t *Task) addDelegated(result *api.Result) {
	c := t.plan.Contract
	if c.ResultFields != contract.Delegate {
		return
	}
	d := &api.Delegated{ResumeToken: t.ID}
	d.Completed, d.Remaining = t.stepIDs(result.Status)
	result.Delegated = d
	result.Usage.DelegatedUsage = &api.DelegatedUsage{JevRequests: result.Usage.ModelCalls, ElapsedMS: result.Usage.MS}
	if result.Status == api.Completed {
		for i, condition := range c.Success {
			d.Verification = append(d.Verification, api.Verified{Condition: i, Kind: contract.DelegateKind(condition), Surface: "main", Passed: true})
		}
	}
	if result.Reason != "" {
		d.EscalationReason = new(t.delegateCode(*result))
	}
	if result.Step != nil && !result.Status.Final() {
		d.EscalationContext = t.escalationContext(*result)
	}
}

func (t *Task) stepIDs(status api.Status) (completed, remaining []string) {
	completed, remaining = []string{}, []string{}
	steps := t.plan.Contract.Steps
	if len(steps) == 0 {
		for i := range t.progress.Taken {
			completed = append(completed, fmt.Sprintf("goal_%03d", i+1))
		}
		if status != api.Completed {
			remaining = append(remaining, "goal")
		}
	}
	for i := range steps {
		id := fmt.Sprint(LabelOf(steps, i))
		switch {
		case i+1 < len(steps) && steps[i+1].ID == id+contract.AfterSuffix: // it is done once its check is
		case i < t.progress.Done:
			completed = append(completed, strings.TrimSuffix(id, contract.AfterSuffix))
		default:
			remaining = append(remaining, strings.TrimSuffix(id, contract.AfterSuffix))
		}
	}
	return completed, remaining
}

func (t *Task) escalationContext(result api.Result) *api.EscalationContext {
	e := &api.EscalationContext{StepID: strings.TrimSuffix(fmt.Sprint(result.Step), contract.AfterSuffix), Candidates: []api.DelegatedCandidate{}}
	if at := slices.IndexFunc(t.plan.Contract.Steps, func(s contract.Step) bool { return s.ID == e.StepID }); at >= 0 {
		e.Intent = outline.Clip(t.secrets.Mask(t.plan.Contract.Steps[at].Intent), 80)
	}
	for _, c := range result.Candidates {
		label := c.Name
		if labels := t.plan.Contract.Scope.Labels; labels != nil && !slices.Contains(labels, label) {
			label = "[withheld]"
		}
		e.Candidates = append(e.Candidates, api.DelegatedCandidate{ID: c.Ref, Role: c.Role, Label: label})
	}
	sum := sha256.Sum256(encode([]any{e.StepID, t.secrets.Mask(t.page.url), e.Candidates}))
	e.Fingerprint = fmt.Sprintf("%x", sum[:4])
	return e
}

var delegateCodes = map[api.Reason]string{
	api.SuccessNotMet: "FINAL_SUCCESS_NOT_PROVEN", api.DriverLost: "LOCAL_RUNTIME_FAILURE", api.JournalFailed: "LOCAL_RUNTIME_FAILURE",
	api.InputNeeded: "INPUT_TEXT_REQUIRED", api.AmbiguousTarget: "AMBIGUOUS_EXACT_MATCH", api.TargetNotFound: "NO_MATCH",
	api.NotActionable: "CONTROL_NOT_ACTIONABLE", api.ValueRejected: "POSTCONDITION_UNVERIFIED", api.ExpectationFailed: "POSTCONDITION_UNVERIFIED",
	api.OutcomeUnknown: "UNCERTAIN_ACTION_REQUIRES_RECONCILIATION", api.ModelUnavailable: "JEV_API_ERROR",
	api.EffectNotAllowed: "EXPLICIT_TARGET_AUTHORIZATION_REQUIRED", api.StopCondition: "CONTRACT_STOP_CONDITION",
	api.PauseCondition: "CONTRACT_STOP_CONDITION", api.OutOfScope: "PATH_DENIED", api.BudgetSpent: "JEV_CALL_BUDGET",
}

// finerCodes are for the reasons that are several codes there, by words of errand's own in the message.
var finerCodes = []struct {
	reason      api.Reason
	words, code string
}{
	{api.BudgetSpent, "--budget seconds", "TASK_DEADLINE"},
	{api.BudgetSpent, "--budget steps", "STEP_BUDGET"},
	{api.OutOfScope, "scope.actions", "ACTION_DENIED"},
	{api.OutOfScope, "programs", "PROGRAM_DENIED"},
	{api.EffectNotAllowed, "exists, so writing it", "OVERWRITE_REQUIRES_USER"},
	{api.ModelUnavailable, errUnlisted.Error(), "UNAPPROVED_OBSERVATION_TEXT"},
}

// delegateCode is that project's code for a stop, or where it has none, errand's in capitals.
func (t *Task) delegateCode(result api.Result) string {
	if result.Reason == api.OutOfScope && t.progress.Origin != "" {
		return "ORIGIN_DENIED"
	}
	for _, finer := range finerCodes {
		if finer.reason == result.Reason && strings.Contains(result.Message, finer.words) {
			return finer.code
		}
	}
	for name, input := range t.plan.Contract.Inputs {
		if result.Reason == api.InputNeeded && input.Secret && strings.Contains(result.Message, "--input "+name+"=") {
			return "SENSITIVE_INPUT_REQUIRES_USER"
		}
	}
	if code, ok := delegateCodes[result.Reason]; ok {
		return code
	}
	return strings.ToUpper(string(result.Reason))
}
