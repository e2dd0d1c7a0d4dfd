package operation

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// export is screenshot, export and logs.
func export(ctx context.Context, s Step) error {
	if err := s.AllowStep(nil, s.Spec.String()); err != nil {
		return err
	}
	if _, err := destination(s, s.Spec.Arg); err != nil {
		return err
	}
	if _, err := s.Settle(ctx, ui.Query{}); err != nil {
		return err
	}
	calling, cancel := context.WithTimeout(ctx, max(s.Limit(), drive.AnswerTime))
	defer cancel()
	data, err := exported(calling, s)
	if err != nil {
		return err
	}
	return save(s, s.Spec.Arg, bytes.NewReader(data))
}

func exported(ctx context.Context, s Step) ([]byte, error) {
	format := strings.TrimPrefix(strings.ToLower(filepath.Ext(s.Spec.Arg)), ".")
	exporter := s.Driver.Can.Exporter
	switch {
	case s.Spec.Op == contract.Screenshot:
		return screenshot(ctx, s, format)
	case exporter == nil:
		return nil, drive.Unable(s.Spec.Op)
	case s.Spec.Op == contract.Logs:
		format = "log"
	case format == "pdf":
		if boxes, err := s.Driver.Photographer().SecretsOnShow(ctx); err != nil || len(boxes) > 0 {
			return nil, cmp.Or(err, error(stop.New(api.NotActionable, "the page shows a secret, which a PDF would keep").
				Resume(stop.Steps.For("that take a screenshot, or export .md or .html"))))
		}
		data, err := exporter.Export(ctx, format)
		if refusal, ok := errors.AsType[*ui.Rejected](err); ok {
			err = stop.New(api.NotActionable, "%s", refusal.Why).Resume(stop.Steps.For("that export .md or .html"))
		}
		return data, err
	case format != "md" && format != "html":
		return nil, badArgument(errors.New("export writes .pdf, .md or .html"))
	}
	data, err := exporter.Export(ctx, format)
	return []byte(s.Plan.Secrets.Mask(string(data))), err
}

func screenshot(ctx context.Context, s Step, format string) (picture []byte, err error) {
	cutAt := 0
	if s.Spec.FullPage {
		picture, cutAt, err = s.Driver.Photographer().WholePage(ctx, format)
	} else {
		picture, err = s.Driver.Photographer().Window(ctx, format)
	}
	if err != nil {
		return nil, err
	}
	if cutAt > 0 {
		s.Note(fmt.Sprintf("the page is too long for one picture, so %s shows its first %d pixels", s.Spec.Arg, cutAt))
	}
	return signed(picture), nil
}
