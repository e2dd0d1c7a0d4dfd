package temporal

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"

	"github.com/errand-gui/errand/internal/batch"
)

const connectTime = 10 * time.Second

// connect takes TLS and the API key from Temporal's own variables and profile, and the namespace too if the queue has none.
func connect(ctx context.Context, queue *batch.Queue, logs slog.Handler) (client.Client, error) {
	options, err := envconfig.LoadDefaultClientOptions()
	if err != nil {
		return nil, fmt.Errorf("the settings for Temporal cannot be read: %w", err)
	}
	queue.Namespace = cmp.Or(queue.Namespace, options.Namespace, client.DefaultNamespace)
	options.HostPort, options.Namespace = queue.Address, queue.Namespace
	options.Logger = log.NewStructuredLogger(slog.New(logs))
	ctx, cancel := context.WithTimeout(ctx, connectTime)
	defer cancel()
	c, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("no Temporal server answers at %s (%w); give its HOST:PORT, or start one with `temporal server start-dev`", queue.Address, err)
	}
	return c, nil
}
