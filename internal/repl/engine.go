package repl

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"time"

	"modernc.org/quickjs"
	"modernc.org/quickjs/intl"
)

//go:embed js/*.js
var sources embed.FS

const (
	mostMemory = 256 << 20
	// evalAsync is QuickJS's JS_EVAL_FLAG_ASYNC, which its Go package does not export: top-level await in global code.
	evalAsync = 1 << 7
)

// An engine is one JavaScript context, with errand's own objects in it.
type engine struct {
	vm *quickjs.VM
	// door is the one function by which Go enters those objects.
	door quickjs.Value
}

// A hostFunc answers a script at once. Its argument and its result are JSON.
type hostFunc func(op string, args json.RawMessage) (any, error)

func newEngine(host hostFunc, m *modules) (*engine, error) {
	vm, err := quickjs.NewVM()
	if err != nil {
		return nil, err
	}
	vm.SetMemoryLimit(mostMemory)
	vm.SetModuleLoader(
		func(_ *quickjs.VM, name string) (string, error) { return m.load(name) },
		func(_ *quickjs.VM, base, name string) (string, error) { return m.resolve(base, name) },
	)
	err = errors.Join(intl.Register(vm), vm.RegisterHostFunc("errandHost", func(args []any) (any, error) {
		value, err := host(fmt.Sprint(args[0]), json.RawMessage(fmt.Sprint(args[1])))
		if err != nil {
			return nil, err
		}
		text, err := json.Marshal(value)
		return string(text), err
	}))
	e := &engine{vm: vm}
	if err == nil {
		e.door, err = vm.EvalValue(prelude(), quickjs.EvalGlobal)
	}
	if err != nil {
		return nil, errors.Join(err, vm.Close())
	}
	return e, nil
}

// prelude joins the files of js in one scope, and calls their start function.
func prelude() string {
	var b strings.Builder
	names, _ := fs.Glob(sources, "js/*.js") // the pattern is fixed, and valid
	for _, name := range names {
		source, _ := sources.ReadFile(name) // embedded, so it is there
		b.Write(source)
	}
	return "(() => {\"use strict\";\n" + b.String() + "const given = errandHost; delete globalThis.errandHost; return start(given);\n})()"
}

// allow lets the next entry compute until the deadline.
func (e *engine) allow(deadline time.Time) {
	_ = e.vm.SetEvalTimeout(max(time.Until(deadline), time.Millisecond)) // it fails only for a negative time
}

func (e *engine) interrupt() { e.vm.Interrupt() }

func (e *engine) enter(op string, args any, more ...any) error {
	text, err := json.Marshal(args)
	if err == nil {
		_, err = e.door.Call(quickjs.UndefinedValue, append([]any{op, string(text)}, more...)...)
	}
	return err
}

// evaluate starts a call's code. The host hears of its end.
func (e *engine) evaluate(code string, serial int, meta map[string]any) error {
	if err := e.enter("begin", meta); err != nil {
		return err
	}
	promise, err := e.vm.EvalValue(code, quickjs.EvalGlobal|evalAsync)
	if err != nil {
		return err
	}
	defer promise.Free()
	return e.enter("follow", serial, promise)
}

// drain runs the reactions that are queued, and reports whether it got to their end.
func (e *engine) drain(ctx context.Context, deadline time.Time) (idle bool, err error) {
	for !idle && ctx.Err() == nil && time.Now().Before(deadline) {
		e.allow(deadline)
		ran, failure := e.vm.ExecutePendingJobs()
		if idle = ran == 0; err == nil {
			err = failure
		}
	}
	return idle, err
}

// isFull reports whether the bindings leave too little memory to go on with.
// After a failure more must be free, as a large allocation may have caused it.
func (e *engine) isFull(failed bool) bool {
	room := 256 << 10
	if failed {
		room = mostMemory / 16
	}
	e.allow(time.Now().Add(idleSlice))
	_, err := e.vm.Eval(fmt.Sprintf("void new ArrayBuffer(%d)", room), quickjs.EvalGlobal)
	return err != nil
}

func (e *engine) close() {
	e.door.Free()
	_ = e.vm.Close() // nothing more can be done for its memory
}

func describe(err error) string {
	if thrown, ok := errors.AsType[*quickjs.Error](err); ok && thrown.LineNumber > 0 {
		return fmt.Sprintf("%v (line %d)", err, thrown.LineNumber)
	}
	return err.Error()
}

var hints = []struct {
	cause *regexp.Regexp
	hint  string
}{
	{regexp.MustCompile(`^SyntaxError: redeclaration of`), "Bindings last between calls, and let, const and class cannot be repeated; use var, another name, or js_reset."},
	{regexp.MustCompile(`^ReferenceError: \S+ is not initialized`), "A let or const whose first value failed stays unusable; use var with another name, or js_reset."},
	{regexp.MustCompile(`^ReferenceError: '?(require|process|module|exports|__dirname|fetch)'? is not defined`), "This is errand's REPL and not Node.js: it has no Node globals, no CommonJS and no network of its own. Use import() for ES modules, and the browser for pages."},
	{regexp.MustCompile(`^ReferenceError: '?(document|window)'? is not defined`), "Code runs outside the page; use tab.playwright.evaluate()."},
	{regexp.MustCompile(`^ReferenceError: '?agent'? is not defined`), `First: await (await import("errand/browser-client")).setupBrowserRuntime({globals: globalThis})`},
	{regexp.MustCompile(`^SyntaxError: expecting '\('`), "If that is an import statement, write await import(…)."},
	{regexp.MustCompile(`^TypeError: .*not a function`), "browser.documentation() lists the methods that exist."},
}

func hintFor(failure string) string {
	for _, h := range hints {
		if h.cause.MatchString(failure) {
			return "\n" + h.hint
		}
	}
	return ""
}
