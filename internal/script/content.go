package script

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/surface/chrome"
	"github.com/errand-gui/errand/internal/ui"
)

func (c readings) snapshot(ctx context.Context, _ none) (any, error) { return c.outline(ctx, "") }

// outline is a frame's ARIA outline, followed by those of the frames in it.
func (c readings) outline(ctx context.Context, frame string) (string, error) {
	var page struct {
		Text   string
		Frames []string
	}
	if err := c.tab.CallIn(ctx, frame, "ariaOutline", nil, &page); err != nil {
		return "", err
	}
	for _, inner := range page.Frames {
		address := c.tab.FrameURL(inner)
		text, err := c.outline(ctx, inner)
		switch {
		case errors.As(err, new(*ui.OutOfScope)):
			address, text = policy.Origin(address), "- text: (not read: the user's config does not allow this origin)"
		case errors.As(err, new(*ui.NotReady)):
			text = "- text: (still loading)"
		case err != nil:
			return "", err
		}
		page.Text += fmt.Sprintf("\n- iframe (%s):\n  %s", address, strings.ReplaceAll(text, "\n", "\n  "))
	}
	return page.Text, nil
}

type contentWish struct{ Type string }

func (c readings) content(ctx context.Context, wish contentWish) (any, error) {
	if wish.Type == "domSnapshot" {
		return c.outline(ctx, "")
	}
	if wish.Type != "html" && wish.Type != "text" {
		return nil, fmt.Errorf("%q is not a contentType; use html, text or domSnapshot", wish.Type)
	}
	var text string
	err := c.tab.Call(ctx, wish.Type, nil, &text)
	return text, err
}

// export writes the page as Markdown, and returns the file's path.
func (c readings) export(ctx context.Context, _ none) (any, error) {
	var text string
	if err := c.tab.Call(ctx, "markdown", nil, &text); err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(c.tab.Folder(), "page-*.md")
	if err != nil {
		return nil, err
	}
	_, err = file.WriteString(c.Secrets.Mask(text))
	return file.Name(), errors.Join(err, file.Close())
}

type code struct {
	Source string
	Arg    json.RawMessage
}

func (c protocol) evaluate(ctx context.Context, code code) (any, error) {
	var value json.RawMessage
	err := c.runCode(ctx, func(readOnly bool) (err error) {
		value, err = c.tab.Evaluate(ctx, code.Source, code.Arg, readOnly)
		return err
	})
	return value, err
}

// runCode first runs code so that it can only read, where a write must be refused or recorded.
func (c protocol) runCode(ctx context.Context, run func(readOnly bool) error) error {
	if c.bounded() || c.Task != nil {
		if err := run(true); !errors.Is(err, chrome.ErrWrites) {
			return err
		}
	}
	if c.bounded() {
		return errors.New("evaluate is read-only, because the user's config limits origins, effects or secrets, and this code may change something; read the DOM only, and act through locators")
	}
	if err := c.begin(ctx, ui.Action{}); err != nil {
		return err
	}
	return run(false)
}
