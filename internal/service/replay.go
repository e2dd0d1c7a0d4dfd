package service

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/evidence"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/strategy/replay"
	"github.com/errand-gui/errand/internal/surface/pixels"
	"github.com/errand-gui/errand/internal/ui"
)

// evidenceFor reads a replay's evidence. A recording of Chrome's has none.
func evidenceFor(how api.Replay) (*evidence.File, error) {
	if how.Strategy == "" {
		return nil, nil
	}
	file, err := evidence.Load(how.Evidence)
	if err == nil && file == nil && how.HadEvidence {
		err = fmt.Errorf("the recording's evidence, %s, has gone; put it back, and resume", how.Evidence)
	}
	return file, err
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
func pixelsFor(caller api.Caller) func(ui.Surface) (drive.Pixels, error) {
	return func(surface ui.Surface) (drive.Pixels, error) { return pixels.New(surface, ocrFor(caller)) }
}

// instruct has the text model rewrite a contract's steps.
func (s *recordings) instruct(ctx context.Context, request api.Instruction) (contract.Contract, error) {
	if request.Contract == nil {
		return contract.Contract{}, errors.New("the call has no contract")
	}
	models, err := s.modelsFor(request.Options, request.Caller)
	if err != nil {
		return contract.Contract{}, err
	}
	rewriter, ok := models.Text.(choice.Rewriter)
	if !ok {
		return contract.Contract{}, errors.New("--instruct needs a text model, and none is set up; set TEXT_MODEL_BASE_URL and TEXT_MODEL, or give other values with --input")
	}
	var secrets policy.Secrets
	for name, input := range request.Contract.Inputs {
		if input.Secret {
			for _, value := range []string{input.Value, request.Inputs[name], request.Caller.Getenv(input.Env)} {
				secrets.Add(value)
			}
		}
	}
	rewritten, err := replay.Instruct(ctx, rewriter, request.Contract, request.Text, secrets.Mask)
	if err != nil {
		return contract.Contract{}, err
	}
	return *rewritten, nil
}
