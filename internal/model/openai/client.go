// Package openai uses any OpenAI-compatible chat endpoint (Ollama, llama.cpp,
// DeepSeek) to answer closed questions and to write a field's text.
package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/model/remote"
)

// Config says whom to ask. Key may be empty.
type Config struct {
	Client *http.Client
	// BaseURL is what precedes /chat/completions; it usually ends in /v1.
	BaseURL, Key, Model string
	// Omit lists, with commas, those of [Optional] that the server does not take.
	Omit string
	// Settings are quoted in errors.
	Settings remote.Settings
}

// Optional are the parameters that a request can do without.
var Optional = []string{"json_schema", "json_object", "logprobs", "temperature", "max_tokens", "thinking"}

// Omitted splits the value of Config.Omit.
func Omitted(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// A Client is a [choice.Chooser] and a [choice.TextHelper], safe for concurrent
// use.
type Client struct {
	endpoint remote.Endpoint
	settings remote.Settings
	omit     []string
	// noLogprobs is set once the server has answered without them what it refused with them.
	noLogprobs atomic.Bool
}

// New returns a Client, and calls nothing.
func New(c Config) *Client {
	omit := Omitted(c.Omit)
	if strings.HasPrefix(c.Model, "deepseek") {
		omit = append(omit, "json_schema") // its API has only json_object
	}
	return &Client{settings: c.Settings, omit: omit, endpoint: remote.Endpoint{
		Client:  c.Client,
		URL:     strings.TrimRight(c.BaseURL, "/") + "/chat/completions",
		Key:     c.Key,
		Model:   c.Model,
		Timeout: time.Minute, // a local server may first have to load the model
	}}
}

// A prompt asks for one JSON object.
type prompt struct {
	system string
	user   any
	// properties holds the JSON schema of each of the object's keys.
	properties choice.Options
	maxTokens  int
	logprobs   bool
}

// A completion is the answer to a prompt, and the record of getting it.
type completion struct {
	text   string
	tokens []token
	sent   []json.RawMessage
	calls  []choice.Call
}

// invalid records, on the last call, that its answer cannot be used.
func (c *completion) invalid(why string) error {
	err := fmt.Errorf("%w: %s", choice.ErrInvalidAnswer, why)
	c.calls[len(c.calls)-1].Error = err.Error()
	return err
}

// complete asks once more without logprobs if it is refused with them, which some models of a server are and others not.
func (c *Client) complete(ctx context.Context, p prompt) (out completion, _ error) {
	p.logprobs = p.logprobs && !c.noLogprobs.Load() && !slices.Contains(c.omit, "logprobs")
	err := c.post(ctx, p, &out)
	failure, failed := errors.AsType[*remote.Failure](err)
	if failed && p.logprobs && (failure.Refused() || failure.Status == http.StatusForbidden) && !errors.Is(c.settings.Explain(err), choice.ErrTooLarge) {
		p.logprobs = false
		if err = c.post(ctx, p, &out); err == nil {
			c.noLogprobs.Store(true)
		}
	}
	return out, c.settings.Explain(err)
}

func (c *Client) post(ctx context.Context, p prompt, out *completion) error {
	body, err := c.encode(p)
	if err != nil {
		return err
	}
	reply, calls, err := c.endpoint.Post(ctx, body)
	if out.sent, out.calls = append(out.sent, body), append(out.calls, calls...); err != nil {
		return err
	}
	return out.parse(reply)
}

func (c *Client) encode(p prompt) ([]byte, error) {
	user, err := choice.Encode(p.user)
	if err != nil {
		return nil, err
	}
	type object = map[string]any
	request := object{
		"model":    c.endpoint.Model,
		"messages": []object{{"role": "system", "content": p.system}, {"role": "user", "content": string(user)}},
	}
	use := func(name string) bool { return !slices.Contains(c.omit, name) }
	if use("json_schema") {
		var keys []string
		for _, property := range p.properties {
			keys = append(keys, property.ID)
		}
		schema := object{"type": "object", "properties": p.properties, "required": keys, "additionalProperties": false}
		request["response_format"] = object{"type": "json_schema", "json_schema": object{"name": "answer", "strict": true, "schema": schema}}
	} else if use("json_object") {
		request["response_format"] = object{"type": "json_object"}
	}
	if p.logprobs {
		request["logprobs"], request["top_logprobs"] = true, 20
	}
	if use("temperature") {
		request["temperature"] = 0
	}
	if use("max_tokens") {
		request["max_tokens"] = p.maxTokens
	}
	// DeepSeek's models may think by default, which is slow and has no logprobs.
	if strings.HasPrefix(c.endpoint.Model, "deepseek") && use("thinking") {
		request["thinking"] = object{"type": "disabled"}
	}
	return choice.Encode(request)
}

func (c *completion) parse(body []byte) error {
	var reply struct {
		Model   string `json:"model"`
		Choices []struct {
			Finish  string `json:"finish_reason"`
			Message struct {
				Content string `json:"content"`
			} `json:"message"`
			Logprobs struct {
				Content []token `json:"content"`
			} `json:"logprobs"`
		} `json:"choices"`
		Usage struct {
			Input  int     `json:"prompt_tokens"`
			Output int     `json:"completion_tokens"`
			Cost   float64 `json:"cost"`
		} `json:"usage"`
	}
	if err := json.Unmarshal(body, &reply); err != nil {
		return c.invalid("the reply is not a chat completion: " + err.Error())
	}
	call := &c.calls[len(c.calls)-1]
	call.Model = cmp.Or(fmt.Sprintf("%.100s", reply.Model), call.Model)
	call.InputTokens, call.OutputTokens, call.CostUSD = max(reply.Usage.Input, 0), max(reply.Usage.Output, 0), max(reply.Usage.Cost, 0)
	if len(reply.Choices) == 0 {
		return c.invalid("the reply holds no completion")
	}
	first := reply.Choices[0]
	if first.Finish == "length" {
		return c.invalid("it ran out of tokens; use a model that answers without reasoning first")
	}
	c.text, c.tokens = first.Message.Content, first.Logprobs.Content
	return nil
}

// A member is one value of the answer, and where it starts in the text.
type member struct {
	value json.RawMessage
	start int
}

// members reads text as one JSON object. Only a thought or a code fence may
// stand around it, and no key may repeat.
func members(text string) (map[string]member, error) {
	rest := strings.TrimSpace(text)
	if strings.HasPrefix(rest, "<think>") {
		_, rest, _ = strings.Cut(rest, "</think>")
	}
	rest = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(rest), "```json"), "```")
	offset := strings.LastIndex(text, rest)
	rest = strings.TrimSuffix(rest, "```")

	notObject := errors.New("it is not one JSON object")
	decoder := json.NewDecoder(strings.NewReader(rest))
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') || !json.Valid([]byte(rest)) {
		return nil, notObject
	}
	found := map[string]member{}
	for decoder.More() {
		key, err := decoder.Token()
		var value json.RawMessage
		if err != nil || decoder.Decode(&value) != nil {
			return nil, notObject
		}
		name, _ := key.(string)
		if _, repeated := found[name]; repeated {
			return nil, fmt.Errorf("it answers %.40q twice", name)
		}
		found[name] = member{value, offset + int(decoder.InputOffset()) - len(value)}
	}
	return found, nil
}
