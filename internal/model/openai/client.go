// Package openai uses any OpenAI-compatible chat endpoint (Ollama, llama.cpp,
// DeepSeek) to answer closed questions and to write a field's text.
package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/model/remote"
)

// Config says whom to ask. Key may be empty.
type Config struct {
	Client *http.Client
	// BaseURL is what precedes /chat/completions; it usually ends in /v1.
	BaseURL, Key, Model string
	// Settings are quoted in errors.
	Settings remote.Settings
}

// A Client is a [choice.Chooser] and a [choice.TextHelper], safe for concurrent
// use. Keep one: it learns which parameters its server refuses.
type Client struct {
	endpoint remote.Endpoint
	settings remote.Settings

	mu      sync.Mutex
	refused map[string]bool
}

// New returns a Client, and calls nothing.
func New(c Config) *Client {
	return &Client{settings: c.Settings, refused: map[string]bool{}, endpoint: remote.Endpoint{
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

// complete asks again without each optional parameter that the server refuses.
func (c *Client) complete(ctx context.Context, p prompt) (completion, error) {
	var out completion
	for {
		c.mu.Lock()
		refused := maps.Clone(c.refused)
		c.mu.Unlock()
		body, optional, err := c.encode(p, refused)
		if err != nil {
			return out, err
		}
		reply, calls, err := c.endpoint.Post(ctx, body)
		out.sent, out.calls = append(out.sent, body), append(out.calls, calls...)
		if err == nil {
			err = out.parse(reply)
			return out, err
		}
		explained := c.settings.Explain(err)
		failure, ok := errors.AsType[*remote.Failure](err)
		if !ok || !failure.Refused() || errors.Is(explained, choice.ErrTooLarge) || !c.learn(failure, optional) {
			return out, explained
		}
	}
}

// learn notes the first of the optional parameters that the failure names.
func (c *Client) learn(failure *remote.Failure, optional []string) bool {
	for _, name := range optional {
		if failure.Mentions(name) || strings.HasPrefix(name, "json_") && failure.Mentions("response_format", "response format") {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.refused[name] = true
			return true
		}
	}
	return false
}

// encode returns a request body, and the optional parameters that it uses.
func (c *Client) encode(p prompt, refused map[string]bool) (body []byte, optional []string, err error) {
	user, err := choice.Encode(p.user)
	if err != nil {
		return nil, nil, err
	}
	type object = map[string]any
	request := object{
		"model":    c.endpoint.Model,
		"messages": []object{{"role": "system", "content": p.system}, {"role": "user", "content": string(user)}},
	}
	use := func(name string) bool {
		if !refused[name] {
			optional = append(optional, name)
		}
		return !refused[name]
	}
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
	if p.logprobs && use("logprobs") {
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
	body, err = choice.Encode(request)
	return body, optional, err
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
