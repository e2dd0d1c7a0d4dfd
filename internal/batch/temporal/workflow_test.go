package temporal

import (
	"path/filepath"
	"testing"

	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
)

// The sample is what `temporal workflow show --output json` printed. A row that is under way during an upgrade must still replay.
func TestStoredHistoryReplays(t *testing.T) {
	replayer := worker.NewWorkflowReplayer()
	replayer.RegisterWorkflowWithOptions(runRow, workflow.RegisterOptions{Name: rowWorkflow})
	if err := replayer.ReplayWorkflowHistoryFromJSONFile(nil, filepath.Join("testdata", "row-v1.json")); err != nil {
		t.Fatal(err)
	}
}
