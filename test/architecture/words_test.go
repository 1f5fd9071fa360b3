package architecture

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/text/reword"
)

// speakToTheScreen are the folders whose messages can reach the interface.
var speakToTheScreen = []string{
	"ui", "panes", "hookstore", "vault", "internal/agent", "internal/api", "internal/git", "internal/github", "internal/imagefile",
	"internal/inbox", "internal/layout", "internal/notify", "internal/project", "internal/search",
	"cmd/hailmux/internal/history", "cmd/hailmux/internal/hosts", "cmd/hailmux/internal/server",
}

// notForTheScreen are the files and folders in those whose words go elsewhere.
var notForTheScreen = []string{
	"panes/client", "panes/internal/brief", // to other programs, and to an agent
	"ui/ui.go", // to a client, once the interface has ended
}

// meantAsTheyAre begin the messages that may hold a flag or an id.
var meantAsTheyAre = []string{
	// These put the id on show, or are a line of a diff.
	"The session to resume is", "Subproject commit",
	// These answer flags or ids that the interface never gives.
	"--bare and", "--prompt, --trust", "--safe-tools cannot hold", "--fail-on and", "no border lies between",
	"no pane has the id", "no tab has the id", "X sessions begin with", "p7 is no version of",
}

var (
	prose      = regexp.MustCompile(`(^| )[A-Za-z]+,? [a-z]+( |[.,:;]|$)`)
	formatVerb = regexp.MustCompile(`%(?:\[(\d)\])?[-+.\d]*[a-z]`)
	// idName is how the code calls an id.
	idName     = regexp.MustCompile(`^(string\()?([\w.]+\.)?(ID|id|ids\[.*\]|Pane|pane|SessionID|Resume)\)?$`)
	flagOrID   = regexp.MustCompile("(^|[ (`])--[a-z]|" + `\b(p7|t7|77777777)\b`)
	sampleIDs  = map[string]string{"turn": "t7", "question": "t7", "comment": "t7", "session": "77777777", "snapshot": "77777777"}
	wordBefore = regexp.MustCompile(`([a-z]+) "?$`)
)

func TestNoMessageOnScreenNamesAFlagOrAnID(t *testing.T) {
	eachSource(t, func(name string, source []byte) {
		if within(name, speakToTheScreen...) && !within(name, notForTheScreen...) {
			for _, offender := range offenders(t, name, source) {
				t.Errorf("%s; see the rules in package reword", offender)
			}
		}
	})
}

func TestFlagsAndIDsInMessagesAreNoticed(t *testing.T) {
	for code, want := range map[string]bool{
		`api.Errorf(code, "it is gone, so use --cwd")`:                                true,
		`api.Errorf(code, "it is gone; use --cwd")`:                                   false,
		`fmt.Errorf("%s has no agent", p.ID)`:                                         true,
		`fmt.Errorf("%s in %s has no agent", name, k.pane)`:                           true,
		`fmt.Errorf("pane %s has no agent", p.ID)`:                                    false,
		`errors.New("nothing runs in " + p.ID)`:                                       true,
		`errors.New("it hangs; see ` + "`hailmux read " + `" + p.ID + "` + "`" + `")`: false,
	} {
		if found := offenders(t, "panes/a.go", []byte("package a; var _ = "+code)); len(found) > 0 != want {
			t.Errorf("%s: found %q", code, found)
		}
	}
	if len(offenders(t, "ui/a.go", []byte(`package a; var _ = "It is gone; use --cwd"`))) == 0 {
		t.Error("the interface's own words are not reworded, and may name no flag at all")
	}
}

// offenders writes out each message of a file with made-up values, and returns those that would show a flag or an id.
func offenders(t *testing.T, name string, source []byte) (found []string) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name, source, 0)
	if err != nil {
		t.Fatal(err)
	}
	ast.Inspect(file, func(node ast.Node) bool {
		if call, isCall := node.(*ast.CallExpr); isCall && strings.HasPrefix(types.ExprString(call.Fun), "slog.") {
			return false
		}
		text, isMessage := sampleOf(node)
		if !isMessage {
			return true
		}
		if !within(path.Dir(name), "ui") {
			text = reword.ForScreen(text, func(string) string { return "" })
		}
		isMeant := slices.ContainsFunc(meantAsTheyAre, func(start string) bool { return strings.HasPrefix(text, start) })
		if flagOrID.MatchString(text) && !isMeant {
			found = append(found, files.Position(node.Pos()).String()+" shows "+strconv.Quote(text))
		}
		return false
	})
	return found
}

// sampleOf returns what a text, a sum of texts or a call with a format might come to, if that is a line of prose.
func sampleOf(node ast.Node) (text string, isMessage bool) {
	switch node := node.(type) {
	case *ast.BasicLit, *ast.BinaryExpr:
		text = appendSample("", node.(ast.Expr))
	case *ast.CallExpr:
		at := slices.IndexFunc(node.Args, func(arg ast.Expr) bool { return formatVerb.MatchString(appendSample("", arg)) })
		if at >= 0 {
			text = fillIn(appendSample("", node.Args[at]), node.Args[at+1:])
		}
	}
	return text, prose.MatchString(text) && !strings.Contains(strings.TrimSpace(text), "\n")
}

func appendSample(text string, value ast.Expr) string {
	if sum, isSum := value.(*ast.BinaryExpr); isSum && sum.Op == token.ADD {
		return appendSample(appendSample(text, sum.X), sum.Y)
	}
	if literal, isLiteral := value.(*ast.BasicLit); isLiteral && literal.Kind == token.STRING {
		unquoted, _ := strconv.Unquote(literal.Value) // The parser has accepted it.
		return text + unquoted
	}
	if !idName.MatchString(types.ExprString(value)) {
		return text + "X"
	}
	if noun := wordBefore.FindStringSubmatch(text); noun != nil && sampleIDs[noun[1]] != "" {
		return text + sampleIDs[noun[1]]
	}
	return text + "p7"
}

func fillIn(format string, args []ast.Expr) (text string) {
	next := 0
	done := 0
	for _, verb := range formatVerb.FindAllStringSubmatchIndex(format, -1) {
		if verb[2] >= 0 {
			next = int(format[verb[2]] - '1')
		}
		text += format[done:verb[0]]
		if next < len(args) {
			text = appendSample(text, args[next])
		}
		done = verb[1]
		next++
	}
	return text + format[done:]
}
