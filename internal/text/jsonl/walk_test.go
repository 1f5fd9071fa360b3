package jsonl

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tidwall/gjson"
)

// Valid JSON reads as gjson reads it, and nothing else makes a walk panic or hang.
func FuzzAWalkAgreesWithGJSON(f *testing.F) {
	for _, seed := range []string{
		`{}`, `[]`, `{"a":1,"b":[true,null,{"c":"]}"}],"d":-1.5e3}`, " { \"a\" :\t\"x\\\\\" ,\r\n\"b\\n\" : [ 1 , 2 ] } ", `[1,"a\"\n\t\/\r",[],{},null]`,
		`{"a":"\u00e9\ud83d\ude00\n\b","":""}`, `{"a":"unfinished`, `{"a"}`, `{a:1}`, `{"a":1"b"}`, `[}`, `{"a":x"y"}`, `{"a":[1`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var got, want []string
		describe := func(key string, v gjson.Result) string {
			return fmt.Sprintf("%q %v %q %q %v", key, v.Type, v.Raw, v.Str, v.Num)
		}
		whole := gjson.Parse(text)
		if whole.IsObject() {
			Fields(whole, func(key string, value gjson.Result) { got = append(got, describe(key, value)) })
		} else if whole.IsArray() {
			Items(whole, func(value gjson.Result) { got = append(got, describe("", value)) })
		}
		if whole.Type != gjson.JSON || !gjson.Valid(text) {
			return
		}
		whole.ForEach(func(key, value gjson.Result) bool {
			want = append(want, describe(key.Str, value))
			return true
		})
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
