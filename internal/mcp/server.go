// Package mcp serves errand's tools to a coding agent, over standard input and output.
//
// Start with [Serve]. Tasks belong to the service: this process only follows
// them, so losing it pauses a task and never loses or repeats one. Everything
// that it says is paid for by the agent on every later turn, and has a budget.
package mcp

import (
	"context"
	"errors"
	"io"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/errand-gui/errand/internal/api"
)

type server struct {
	client  *api.Client
	flights *flights
}

// Serve answers one host until it hangs up or ctx ends. The user's cap applies
// with its safe defaults.
func Serve(ctx context.Context, client *api.Client) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	agent := *client
	agent.Caller.Agent = true
	s := &server{client: &agent, flights: newFlights(ctx, &agent)}

	host := sdk.NewServer(&sdk.Implementation{Name: "errand", Version: api.Version}, &sdk.ServerOptions{
		Instructions: instructions,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	// These handlers get raw arguments: the SDK neither validates them nor respells numbers.
	host.AddTool(runTool, handle(s.run))
	host.AddTool(resumeTool, handle(s.resume))
	host.AddTool(cancelTool, handle(s.cancel))
	host.AddTool(diagnoseTool, handle(s.diagnose))
	host.AddTool(observeTool, handle(s.observe))

	if err := host.Run(ctx, &sdk.StdioTransport{}); ctx.Err() == nil && !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// A call is one use of a tool.
type call struct {
	*arguments
	// tell reports progress, if the host asked for it.
	tell func(message string)
	// attached follows the answer's text.
	attached *[]sdk.Content
}

// handle makes every error a tool error, which the model can read and act on.
// An answer has no structured content: a host may show that as well as the text, at twice the cost.
func handle(tool func(context.Context, call) (string, error)) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		var text string
		var attached []sdk.Content
		args, err := readArguments(request.Params.Arguments)
		if err == nil {
			text, err = tool(ctx, call{args, progress(ctx, request), &attached})
		}
		if err != nil {
			text = refusalText(err)
		}
		return &sdk.CallToolResult{Content: append([]sdk.Content{&sdk.TextContent{Text: text}}, attached...), IsError: err != nil}, nil
	}
}

func progress(ctx context.Context, request *sdk.CallToolRequest) func(string) {
	token, count := request.Params.GetProgressToken(), 0.0
	return func(message string) {
		if token == nil {
			return
		}
		count++
		// A host that is gone shows as a cancelled call.
		_ = request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: count, Message: message})
	}
}
