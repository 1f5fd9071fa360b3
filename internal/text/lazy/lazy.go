// Package lazy keeps work out of the binary's start, which every hook pays for.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp is a regular expression that is compiled on first use.
func Regexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
