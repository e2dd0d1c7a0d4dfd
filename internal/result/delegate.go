package result

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/stop"
)

// addDelegated adds jev-gui-delegate's fields to a result, if the contract asks for them.
func (t Task) addDelegated(result *api.Result, s *stop.Stop) {
	c := t.Plan.Contract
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
		// Where that project has no code, it is errand's in capitals.
		d.EscalationReason = new(cmp.Or(finerCodes[s.Kind], delegateCodes[s.Reason], strings.ToUpper(string(s.Reason))))
	}
	if result.Step != nil && !result.Status.Final() {
		d.EscalationContext = t.escalationContext(*result)
	}
}

func (t Task) stepIDs(status api.Status) (completed, remaining []string) {
	completed, remaining = []string{}, []string{}
	steps := t.Plan.Contract.Steps
	if len(steps) == 0 {
		for i := range t.Log.Progress().Taken {
			completed = append(completed, fmt.Sprintf("goal_%03d", i+1))
		}
		if status != api.Completed {
			remaining = append(remaining, "goal")
		}
	}
	for i := range steps {
		id := fmt.Sprint(contract.LabelOf(steps, i))
		switch {
		case strings.HasSuffix(id, contract.AddedSuffix):
		case i+1 < len(steps) && steps[i+1].ID == id+contract.AfterSuffix: // it is done once its check is
		case i < t.Log.Progress().Done():
			completed = append(completed, strings.TrimSuffix(id, contract.AfterSuffix))
		default:
			remaining = append(remaining, strings.TrimSuffix(id, contract.AfterSuffix))
		}
	}
	return completed, remaining
}

func (t Task) escalationContext(result api.Result) *api.EscalationContext {
	e := &api.EscalationContext{StepID: strings.TrimSuffix(fmt.Sprint(result.Step), contract.AfterSuffix), Candidates: []api.DelegatedCandidate{}}
	if at := slices.IndexFunc(t.Plan.Contract.Steps, func(s contract.Step) bool { return s.ID == e.StepID }); at >= 0 {
		e.Intent = t.clip(t.Plan.Contract.Steps[at].Intent, 80)
	}
	for _, c := range result.Candidates {
		label := c.Name
		if labels := t.Plan.Contract.Scope.Labels; labels != nil && !slices.Contains(labels, label) {
			label = "[withheld]"
		}
		e.Candidates = append(e.Candidates, api.DelegatedCandidate{ID: c.Ref, Role: c.Role, Label: label})
	}
	sum := sha256.Sum256(plan.Encode([]any{e.StepID, t.Plan.Secrets.Mask(t.Driver.Page.URL), e.Candidates}))
	e.Fingerprint = fmt.Sprintf("%x", sum[:4])
	return e
}

var delegateCodes = map[api.Reason]string{
	api.SuccessNotMet: "FINAL_SUCCESS_NOT_PROVEN", api.DriverLost: "LOCAL_RUNTIME_FAILURE", api.JournalFailed: "LOCAL_RUNTIME_FAILURE", api.InternalError: "LOCAL_RUNTIME_FAILURE",
	api.InputNeeded: "INPUT_TEXT_REQUIRED", api.AmbiguousTarget: "AMBIGUOUS_EXACT_MATCH", api.TargetNotFound: "NO_MATCH",
	api.NotActionable: "CONTROL_NOT_ACTIONABLE", api.ValueRejected: "POSTCONDITION_UNVERIFIED", api.ExpectationFailed: "POSTCONDITION_UNVERIFIED",
	api.OutcomeUnknown: "UNCERTAIN_ACTION_REQUIRES_RECONCILIATION", api.ModelUnavailable: "JEV_API_ERROR",
	api.EffectNotAllowed: "EXPLICIT_TARGET_AUTHORIZATION_REQUIRED", api.StopCondition: "CONTRACT_STOP_CONDITION",
	api.PauseCondition: "CONTRACT_STOP_CONDITION", api.OutOfScope: "PATH_DENIED", api.BudgetSpent: "JEV_CALL_BUDGET",
}

// finerCodes are for the reasons that are several codes there.
var finerCodes = map[stop.Kind]string{
	stop.OutOfSeconds: "TASK_DEADLINE", stop.OutOfSteps: "STEP_BUDGET", stop.OriginDenied: "ORIGIN_DENIED", stop.ActionDenied: "ACTION_DENIED",
	stop.ProgramDenied: "PROGRAM_DENIED", stop.Overwrite: "OVERWRITE_REQUIRES_USER", stop.LabelUnlisted: "UNAPPROVED_OBSERVATION_TEXT",
	stop.SecretNeeded: "SENSITIVE_INPUT_REQUIRES_USER",
}
