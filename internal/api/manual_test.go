package api

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/testkit/manual"
)

// ownUseOnly, in the comment of a call, keeps it out of the manual's tables.
const ownUseOnly = "Only hailmux's own processes call it."

func TestManualListsEveryCall(t *testing.T) {
	src := readSource(t)
	topics := map[string][][]string{}
	var ownUse []string
	for _, name := range slices.Sorted(maps.Keys(src.calls)) {
		call := src.calls[name]
		if strings.Contains(call.comment, ownUseOnly) {
			ownUse = append(ownUse, name)
			continue
		}
		var params []string
		for _, field := range src.fields(call.params) {
			params = append(params, field.name)
		}
		paramsCell := manual.Code(params, ", ")
		if call.params == "Spec" {
			paramsCell = "[many](#opening-a-pane)"
		}
		nameCell := "`" + name + "`"
		if call.isFeed {
			nameCell += " (feed)"
		}
		topic, _, _ := strings.Cut(name, ".")
		topics[topic] = append(topics[topic], []string{nameCell, paramsCell, src.describe(t, name, call.comment)})
	}
	for topic, rows := range topics {
		rows = slices.Insert(rows, 0, []string{"call", "parameters", "what it does"})
		manual.Check(t, "protocol.md", topic+" calls", manual.Table(rows))
	}
	manual.Check(t, "protocol.md", "calls for own use", manual.Code(ownUse, ", "))
}

func TestManualListsTheFieldsOfPanesAndEvents(t *testing.T) {
	src := readSource(t)
	for _, typeName := range []string{"Spec", "Pane", "Event"} {
		rows := [][]string{{"field", "meaning"}}
		for _, field := range src.fields(typeName) {
			rows = append(rows, []string{"`" + field.name + "`", src.describe(t, field.name, field.comment)})
		}
		manual.Check(t, "protocol.md", "fields of "+typeName, manual.Table(rows))
	}
	rows := [][]string{{"type", "meaning"}}
	for _, kind := range src.eventTypes {
		rows = append(rows, []string{"`" + kind.name + "`", src.describe(t, kind.name, kind.comment)})
	}
	manual.Check(t, "protocol.md", "types of event", manual.Table(rows))
}

// source is what the package's files declare. Comments cannot be had by reflection.
type source struct {
	calls      map[string]declaredCall // by their names in the protocol
	structs    map[string]*ast.StructType
	eventTypes []commented
	words      map[string]bool // every JSON name and string literal
}

type declaredCall struct {
	params  string // the name of a type
	isFeed  bool
	comment string
}

// commented is a field or a constant, by its name in the protocol, with its comment.
type commented struct{ name, comment string }

func readSource(t *testing.T) *source {
	src := &source{calls: map[string]declaredCall{}, structs: map[string]*ast.StructType{}, words: map[string]bool{}}
	paths, _ := filepath.Glob("*.go")
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, src.visit)
	}
	return src
}

func (s *source) visit(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			value, isValue := spec.(*ast.ValueSpec)
			if !isValue || len(value.Values) != 1 {
				continue
			}
			if !node.Lparen.IsValid() { // Outside a group, the comment belongs to the keyword.
				value.Doc = node.Doc
			}
			s.addValue(value)
		}
	case *ast.TypeSpec:
		if fields, isStruct := node.Type.(*ast.StructType); isStruct {
			s.structs[node.Name.Name] = fields
		}
	case *ast.Field:
		s.words[jsonName(node)] = true
	case *ast.BasicLit:
		s.words[unquote(node)] = true
	}
	return true
}

// addValue notes a type of event, or a call: Name = Method[Params, Result]{Name: "name", ...}.
func (s *source) addValue(value *ast.ValueSpec) {
	if nameOf(value.Type) == "EventType" {
		s.eventTypes = append(s.eventTypes, commented{name: unquote(value.Values[0]), comment: value.Comment.Text()})
	}
	literal, isComposite := value.Values[0].(*ast.CompositeLit)
	if !isComposite {
		return
	}
	generic, isGeneric := literal.Type.(*ast.IndexListExpr)
	if !isGeneric {
		return
	}
	name := unquote(literal.Elts[0].(*ast.KeyValueExpr).Value)
	s.calls[name] = declaredCall{
		params:  nameOf(generic.Indices[0]),
		isFeed:  nameOf(generic.X) == "Feed",
		comment: withoutName(value.Doc, value.Names[0]),
	}
}

// fields lists a struct's fields in order, with those of an embedded struct in its place.
func (s *source) fields(typeName string) []commented {
	var fields []commented
	for _, field := range s.structs[typeName].Fields.List {
		if len(field.Names) == 0 {
			fields = append(fields, s.fields(nameOf(field.Type))...)
		} else if name := jsonName(field); name != "" && name != "-" {
			comment := cmp.Or(field.Comment.Text(), strings.TrimPrefix(withoutName(field.Doc, field.Names[0]), "is "))
			fields = append(fields, commented{name: name, comment: comment})
		}
	}
	return fields
}

// withoutName returns a doc comment as one line, without the Go name that it begins with.
func withoutName(doc *ast.CommentGroup, name *ast.Ident) string {
	line := strings.Join(strings.Fields(doc.Text()), " ")
	return strings.TrimPrefix(line, name.Name+" ")
}

var quotedWord = regexp.MustCompile("`([a-z][\\w.]*)`")

// describe turns a comment into the text of a cell. Each single word that it
// quotes must be one of the protocol, so that no comment outlasts a field.
func (s *source) describe(t *testing.T, name, comment string) string {
	comment = strings.TrimSpace(comment)
	if comment == "" {
		t.Fatalf("%s needs a comment, for the manual", name)
	}
	for _, match := range quotedWord.FindAllStringSubmatch(comment, -1) {
		if !s.words[match[1]] {
			t.Errorf("the comment on %s quotes %q, which the protocol does not have", name, match[1])
		}
	}
	return strings.ToUpper(comment[:1]) + strings.TrimSuffix(comment[1:], ".") + "."
}

func jsonName(field *ast.Field) string {
	if field.Tag == nil {
		return ""
	}
	name, _, _ := strings.Cut(reflect.StructTag(unquote(field.Tag)).Get("json"), ",")
	return name
}

// nameOf is empty for anything but a plain name.
func nameOf(expr ast.Expr) string {
	if ident, isIdent := expr.(*ast.Ident); isIdent {
		return ident.Name
	}
	return ""
}

// unquote is empty for a number.
func unquote(expr ast.Expr) string {
	text, _ := strconv.Unquote(expr.(*ast.BasicLit).Value)
	return text
}
