package tomledit

import (
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// Comment returns the comment at the end of a statement as a line of its own, or "".
func Comment(statement string) string {
	parser := unstable.Parser{KeepComments: true}
	parser.Reset([]byte(statement))
	if !parser.NextExpression() {
		return ""
	}
	if next := parser.Expression().Next(); next != nil && next.Kind == unstable.Comment {
		return string(next.Data) + "\n"
	}
	return ""
}

// WithValue returns a statement as it is if it has that value. Otherwise it returns
// the line that is to replace it, with the statement's comment.
func WithValue(statement string, value any, replacement string) string {
	var parser unstable.Parser
	parser.Reset([]byte(statement))
	if parser.NextExpression() && string(parser.Expression().Value().Data) == fmt.Sprint(value) {
		return statement
	}
	if comment := Comment(statement); comment != "" {
		return strings.TrimSuffix(replacement, "\n") + " " + comment
	}
	return replacement
}
