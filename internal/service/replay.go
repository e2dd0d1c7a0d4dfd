package service

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/engine"
	"github.com/errand-gui/errand/internal/evidence"
	"github.com/errand-gui/errand/internal/model"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/strategy/replay"
	"github.com/errand-gui/errand/internal/surface/pixels"
	"github.com/errand-gui/errand/internal/ui"
)

// replaying puts a recording's strategy over the usual one, if the task is a replay.
func replaying(task *engine.Task, models *model.Models, usual engine.Strategy) engine.Strategy {
	how := task.Plan().Options.Replay
	if how.Strategy == "" {
		return usual
	}
	file, _ := evidence.Load(how.Evidence) // the first call has checked it, and a step runs without
	return replay.New(how.Strategy, file, usual, models.Chooser, models.Rule)
}

// ocrFor finds Tesseract as the caller would.
func ocrFor(caller api.Caller) *pixels.OCR {
	ocr := &pixels.OCR{Program: caller.Getenv("ERRAND_TESSERACT"), Languages: caller.Getenv("ERRAND_OCR_LANGUAGES"), Env: api.Ambient(caller.Env)}
	if data := caller.Getenv("TESSDATA_PREFIX"); data != "" {
		ocr.Env = append(ocr.Env, "TESSDATA_PREFIX="+data)
	}
	for _, folder := range filepath.SplitList(caller.Getenv("PATH")) {
		if ocr.Program == "" && filepath.IsAbs(folder) {
			ocr.Program, _ = exec.LookPath(filepath.Join(folder, "tesseract")) // it is empty if not there
		}
	}
	return ocr
}

// pixelsFor looks for Tesseract only when a task turns to pixels.
func pixelsFor(caller api.Caller) func(ui.Surface) (engine.Pixels, error) {
	return func(surface ui.Surface) (engine.Pixels, error) { return pixels.New(surface, ocrFor(caller)) }
}

// instruct has the text model rewrite a contract's steps.
func (s *Service) instruct(ctx context.Context, request api.Request) (api.Reply, error) {
	if request.Contract == nil {
		return api.Reply{}, errors.New("the call has no contract")
	}
	models, err := s.modelsFor(request.Options, request.Caller)
	if err != nil {
		return api.Reply{}, err
	}
	rewriter, ok := models.Text.(choice.Rewriter)
	if !ok {
		return api.Reply{}, errors.New("--instruct needs a text model, and none is set up; set TEXT_MODEL_BASE_URL and TEXT_MODEL, or give other values with --input")
	}
	var secrets policy.Secrets
	for name, input := range request.Contract.Inputs {
		if input.Secret {
			for _, value := range []string{input.Value, request.Inputs[name], request.Caller.Getenv(input.Env)} {
				secrets.Add(value)
			}
		}
	}
	rewritten, err := replay.Instruct(ctx, rewriter, request.Contract, request.Instruction, secrets.Mask)
	return api.Reply{Rewritten: rewritten}, err
}
