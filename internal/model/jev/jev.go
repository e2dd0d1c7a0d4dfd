// Package jev asks closed questions of the TypeSafe System One API, or of a
// server that speaks the same format.
package jev

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/model/remote"
)

const (
	// DefaultBaseURL is TypeSafe's own service.
	DefaultBaseURL = "https://api.typesafe.ai"
	// PinnedModel is a version and not an alias, since a threshold holds for one version.
	PinnedModel = "jev-1.14.0"

	latestModel      = "jev-latest"
	maxOptions       = 255
	usdPerInputToken = 0.042 / 1e6
)

// Config says whom to ask. All but Model are required.
type Config struct {
	Client       *http.Client
	BaseURL, Key string
	// Model is by default PinnedModel or, with a warning, the latest of a
	// server that does not have that one.
	Model string
	// Settings are quoted in errors.
	Settings remote.Settings
}

// New returns a Chooser that narrows a question with more options or tokens
// than the API takes. It is safe for concurrent use.
func New(c Config) choice.Chooser {
	return choice.Staged(&client{settings: c.Settings, mayUnpin: c.Model == "", endpoint: remote.Endpoint{
		Client:  c.Client,
		URL:     strings.TrimRight(c.BaseURL, "/") + "/v1/systemone",
		Key:     c.Key,
		Model:   cmp.Or(c.Model, PinnedModel),
		Timeout: 10 * time.Second,
	}}, maxOptions-1) // one is "none"
}

type client struct {
	endpoint remote.Endpoint
	settings remote.Settings
	mayUnpin bool
	unpinned atomic.Bool
}

type question struct {
	Type         string         `json:"type"`
	Instructions any            `json:"instructions,omitempty"`
	Criteria     choice.Options `json:"criteria"`
}

func (c *client) Ask(ctx context.Context, request choice.Request) (choice.Reply, error) {
	reply := choice.Reply{By: "jev"}
	if !c.unpinned.Load() {
		err := c.ask(ctx, c.endpoint.Model, request, &reply)
		failure, ok := errors.AsType[*remote.Failure](err)
		if !ok || !c.mayUnpin || !failure.Refused() || !failure.Mentions("unknown model", PinnedModel) {
			return reply, c.settings.Explain(err)
		}
		c.unpinned.Store(true)
	}
	err := c.ask(ctx, latestModel, request, &reply)
	return reply, c.settings.Explain(err)
}

func (c *client) ask(ctx context.Context, model string, request choice.Request, reply *choice.Reply) error {
	var questions choice.Options // for its order
	for _, q := range request.Questions {
		questions = append(questions, choice.Option{ID: q.ID, Description: question{"choice", q.Instructions, q.Offered()}})
	}
	if request.State == nil {
		request.State = struct{}{} // the API refuses null
	}
	body, err := choice.Encode(struct {
		Model     string         `json:"model"`
		State     any            `json:"state"`
		Questions choice.Options `json:"questions"`
	}{model, request.State, questions})
	if err != nil {
		return err
	}
	reply.Sent = append(reply.Sent, body)
	body, calls, err := c.endpoint.Post(ctx, body)
	if reply.Calls = append(reply.Calls, calls...); err != nil {
		return err
	}
	call := &reply.Calls[len(reply.Calls)-1]
	if reply.Claims, err = parse(body, call); err != nil {
		call.Error = err.Error()
	}
	return err
}

// parse reads a reply's answers, and completes the record of its call.
func parse(body []byte, call *choice.Call) (map[string]choice.Claim, error) {
	var reply struct {
		Model   string                     `json:"model"`
		Answers map[string]json.RawMessage `json:"answers"`
		Usage   struct {
			Input  int      `json:"input_tokens"`
			Output int      `json:"output_tokens"`
			Cost   *float64 `json:"cost"`
		} `json:"usage"`
	}
	if err := json.Unmarshal(body, &reply); err != nil {
		return nil, fmt.Errorf("%w: the reply is not in the System One format: %w", choice.ErrInvalidAnswer, err)
	}
	call.Warning = versionWarning(call.Model, reply.Model)
	call.Model = cmp.Or(fmt.Sprintf("%.100s", reply.Model), call.Model)
	call.InputTokens, call.OutputTokens = max(reply.Usage.Input, 0), max(reply.Usage.Output, 0)
	if reply.Usage.Cost != nil {
		call.CostUSD = max(*reply.Usage.Cost, 0)
	} else if strings.Contains(call.Model, "jev") {
		call.CostUSD = float64(call.InputTokens) * usdPerInputToken
	}
	claims := map[string]choice.Claim{}
	for id, answer := range reply.Answers {
		claims[id] = parseAnswer(answer)
	}
	return claims, nil
}

func parseAnswer(text json.RawMessage) choice.Claim {
	var answer struct {
		Type          string              `json:"type"`
		Choice        string              `json:"choice"`
		Confidence    float64             `json:"confidence"`
		Probabilities map[string]*float64 `json:"probabilities"`
	}
	switch err := json.Unmarshal(text, &answer); {
	case err != nil:
		return choice.Claim{Flaw: err.Error()}
	case answer.Type != "" && answer.Type != "choice":
		return choice.Claim{Flaw: fmt.Sprintf("its type is %.40q", answer.Type)}
	case answer.Confidence < 0 || answer.Confidence > 1:
		return choice.Claim{Flaw: fmt.Sprintf("its confidence is %v", answer.Confidence)}
	}
	claim := choice.Claim{Choice: answer.Choice, Probabilities: map[string]float64{}}
	for id, p := range answer.Probabilities {
		if p == nil {
			return choice.Claim{Flaw: fmt.Sprintf("the probability of %.40q is null", id)}
		}
		claim.Probabilities[id] = *p
	}
	return claim
}

// versionWarning accepts any version for an alias, and a gateway's dated
// snapshot of the version that was asked for.
func versionWarning(asked, answered string) string {
	alias := strings.HasSuffix(asked, "-latest") || strings.HasSuffix(asked, "-preview")
	if alias || answered == asked || strings.HasPrefix(answered, asked+"-") {
		return ""
	}
	return fmt.Sprintf("asked for %s, but %.100s answered; check the threshold with `errand verify --calibrate FILE`",
		asked, cmp.Or(answered, "an unnamed model"))
}
