package git

import (
	"strconv"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
)

// ModeSubmodule is the mode that git gives to a submodule.
const ModeSubmodule = "160000"

// ReadDiff reads the fields of a diff with -z, --raw and --numstat. After the list that
// [ReadRawDiff] reads come "ADDED\tREMOVED\tPATH" or "ADDED\tREMOVED\t", FROM, PATH
// for those of its files that do differ.
func ReadDiff(fields []string) (files []api.ChangedFile) {
	candidates, fields := ReadRawDiff(fields)
	byPath := map[string]api.ChangedFile{}
	for _, f := range candidates {
		byPath[f.Path] = f
	}
	for len(fields) > 0 {
		added, rest, _ := strings.Cut(shift(&fields), "\t")
		removed, path, _ := strings.Cut(rest, "\t")
		if path == "" {
			shift(&fields) // This is the path before a rename.
			path = shift(&fields)
		}
		f := byPath[path]
		f.Added, _ = strconv.Atoi(added)
		f.Removed, _ = strconv.Atoi(removed)
		f.Binary = added == "-"
		files = append(files, f)
	}
	return files
}

// ReadRawDiff reads ":MODES IDS STATUS", [FROM,] PATH for each file that may differ, and returns the fields after those.
func ReadRawDiff(fields []string) (files []api.ChangedFile, rest []string) {
	for len(fields) > 0 && strings.HasPrefix(fields[0], ":") {
		words := strings.Fields(shift(&fields)[1:])
		f := api.ChangedFile{
			Status: strings.TrimRight(words[4], "0123456789"), // A rename's has a score.
			Before: api.FileVersion{Mode: unlessZeros(words[0]), ID: unlessZeros(words[2])},
			After:  api.FileVersion{Mode: unlessZeros(words[1]), ID: unlessZeros(words[3])},
		}
		if f.Status == "R" {
			f.From = shift(&fields)
		}
		f.Path = shift(&fields)
		files = append(files, f)
	}
	return files, fields
}

// shift takes the first field off a list.
func shift(fields *[]string) string {
	if len(*fields) == 0 {
		return ""
	}
	first := (*fields)[0]
	*fields = (*fields)[1:]
	return first
}

// unlessZeros returns "" for the zeros by which git says that there is none, or that it has not looked.
func unlessZeros(word string) string {
	if strings.Trim(word, "0") == "" {
		return ""
	}
	return word
}
