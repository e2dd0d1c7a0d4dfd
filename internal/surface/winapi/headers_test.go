package winapi

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/testkit"
)

// headers returns the text of mingw-w64's, of a version that has UI Automation's client.
func headers(t *testing.T) string {
	for _, folder := range []string{os.Getenv("MINGW_HEADERS"), "/usr/share/mingw-w64/include", filepath.Join(testkit.Root(), ".tools/mingw/x86_64-w64-mingw32/sysroot/usr/include")} {
		var text strings.Builder
		for name := range strings.FieldsSeq("uiautomationclient uiautomationcore uiautomationcoreapi winuser commctrl wingdi wtypes winerror unknwnbase") {
			data, _ := os.ReadFile(filepath.Join(folder, name+".h"))
			text.Write(data)
		}
		if strings.Contains(text.String(), "IUIAutomationVtbl") && strings.Contains(text.String(), "CLSID_CUIAutomation8") {
			return strings.ReplaceAll(text.String(), "\r", "")
		}
	}
	testkit.Lacks(t, "there are no headers of mingw-w64 12 or later")
	return ""
}

// inspect visits the syntax of some files, whatever system they are for.
func inspect(t *testing.T, pattern string, visit func(ast.Node)) {
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(n ast.Node) bool { visit(n); return true })
	}
}

var (
	definition = regexp.MustCompile(`(?m)^#\s*define\s+(\w+)[ \t]+(.+)$|^\s+(\w+) = ([^,\n;]+),?$`)
	decoration = regexp.MustCompile(`/\*.*|\((LONG|DWORD|HRESULT|UINT|int)\)|__MSABI_LONG|_HRESULT_TYPEDEF_`)
	word       = regexp.MustCompile(`\w+`)
	method     = regexp.MustCompile(`(?s)STDMETHODCALLTYPE \*(\w+)\)\((.*?)\);`)
)

// expand replaces the macros and enumerators in a C expression, which leaves one that Go can read.
func expand(expression string, defined map[string]string) string {
	return word.ReplaceAllStringFunc(decoration.ReplaceAllString(expression, ""), func(name string) string {
		if value, ok := defined[name]; ok {
			return "(" + expand(value, defined) + ")"
		}
		return strings.TrimRight(name, "uUlL")
	})
}

// slot returns the place of Interface_Method in its table, and how many arguments it takes after the object.
func slot(text, name string) (place, arguments int) {
	face, wanted, _ := strings.Cut(name, "_")
	_, table, _ := strings.Cut(text, "typedef struct "+face+"Vtbl {")
	table, _, _ = strings.Cut(table, "END_INTERFACE")
	methods := method.FindAllStringSubmatch(table, -1)
	if place = slices.IndexFunc(methods, func(m []string) bool { return m[1] == wanted }); place >= 0 {
		arguments = strings.Count(methods[place][2], ",")
	}
	return place, arguments
}

func guid(text, name string) string {
	_, rest, _ := strings.Cut(text, "DEFINE_GUID("+name+",")
	rest, _, _ = strings.Cut(rest, ")")
	var parts []any
	for part := range strings.SplitSeq(rest, ",") {
		number, _ := strconv.ParseUint(strings.TrimSpace(part), 0, 32)
		parts = append(parts, number)
	}
	return fmt.Sprintf(`"{%08X-%04X-%04X-%02X%02X-%02X%02X%02X%02X%02X%02X}"`, parts...)
}

func isMethod(name string) bool {
	return strings.HasPrefix(name, "IUIAutomation") || strings.HasPrefix(name, "IUnknown")
}

func TestEveryConstantIsTheHeaders(t *testing.T) {
	text, defined := headers(t), map[string]string{}
	for _, m := range slices.Backward(definition.FindAllStringSubmatch(text, -1)) {
		defined[m[1]+m[3]] = m[2] + m[4]
	}
	number := func(expression string) string {
		result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, expression)
		if err != nil {
			return err.Error()
		}
		value, _ := constant.Int64Val(result.Value)
		return fmt.Sprint(uint32(value))
	}
	counts := map[string]int{}
	for _, file := range []string{"automation.go", "user.go"} {
		inspect(t, file, func(n ast.Node) {
			spec, ok := n.(*ast.ValueSpec)
			if !ok {
				return
			}
			name, ours := spec.Names[0].Name, types.ExprString(spec.Values[0])
			var kind, theirs string
			switch {
			case strings.HasPrefix(name, "IID_") || strings.HasPrefix(name, "CLSID_"):
				kind, theirs = "GUIDs", guid(text, name)
			case isMethod(name):
				place, _ := slot(text, name)
				kind, theirs = "slots", fmt.Sprint(place)
			default:
				kind, ours, theirs = "numbers", number(ours), number(expand(name, defined))
			}
			if counts[kind]++; ours != theirs {
				t.Errorf("%s is %s, and in the headers %s", name, ours, theirs)
			}
		})
	}
	if t.Log("checked", counts); len(counts) != 3 {
		t.Error("some kind of constant was not found")
	}
}

// A call with an argument too few would write through whatever a register held.
func TestEveryCallHasItsArguments(t *testing.T) {
	text, calls := headers(t), 0
	inspect(t, "../uia/*_windows.go", func(n ast.Node) {
		call, ok := n.(*ast.CallExpr)
		if !ok || len(call.Args) == 0 {
			return
		}
		name := strings.TrimPrefix(types.ExprString(call.Args[0]), "w.")
		if !isMethod(name) {
			return
		}
		given := len(call.Args) - 1
		if strings.HasSuffix(types.ExprString(call.Fun), ".get") {
			given++ // it adds the one for the result
		}
		calls++
		if _, wanted := slot(text, name); given != wanted {
			t.Errorf("%s is given %d arguments, and takes %d", name, given, wanted)
		}
	})
	if t.Log("checked", calls, "calls"); calls == 0 {
		t.Error("no call was found")
	}
}
