// Package keyname names keys as commands. On a layout without Latin letters a
// key counts by its place on a US keyboard, so that commands work there too.
package keyname

import (
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"
)

// The keys of the three rows of letters on a US keyboard, plain and with Shift.
const (
	usKeys        = "qwertyuiop[]" + "asdfghjkl;'" + "zxcvbnm,./"
	usShiftedKeys = "QWERTYUIOP{}" + `ASDFGHJKL:"` + "ZXCVBNM<>?"
)

// layouts has what the same keys type on the usual layout of each script. A
// blank stands for a key that types ASCII, or no single character of its own.
var layouts = []string{
	"йцукенгшщзхъ" + "фывапролджэ" + "ячсмитьбю ", // Russian
	"        ў  ї" + " і        є" + "          ", // what Belarusian and Ukrainian add
	" ςερτυθιοπ  " + "ασδφγηξκλ  " + "ζχψωβνμ   ", // Greek
	"  קראטוןםפ  " + "שדגכעיחלךף " + "זסבהנמצתץ ", // Hebrew
	"ضصثقفغعهخحجد" + "شسيبلاتنمكط" + "ئءؤر ىةوزظ", // Arabic
	"ๆไำพะัีรนยบล" + "ฟหกดเ้่าสวง" + "ผปแอิืทมใฝ", // Thai
	"ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔ  " + "ㅁㄴㅇㄹㅎㅗㅓㅏㅣ  " + "ㅋㅌㅊㅍㅠㅜㅡ   ", // Korean
}

// Of returns the name by which a key is a command, such as "c" or "alt+b".
func Of(key tea.KeyPressMsg) string {
	place, found := Place(key)
	if !found {
		return Typed(key)
	}
	if key.Text == "" {
		return tea.Key{Code: place, Mod: key.Mod}.Keystroke()
	}
	isCapital := key.Text != strings.ToLower(key.Text)
	if i := strings.IndexRune(usKeys, place); i >= 0 && isCapital {
		return usShiftedKeys[i : i+1]
	}
	return string(place)
}

// Typed returns a key's name in the person's own layout.
func Typed(key tea.KeyPressMsg) string {
	key.BaseCode = 0
	return key.String()
}

// IsGuess reports whether the name that [Of] gives assumes the usual layout of a
// script. Such a key must not approve or destroy anything: the Cyrillic letter
// in the place of Y is the one that a phonetic layout has in the place of N.
func IsGuess(key tea.KeyPressMsg) bool {
	_, found := usualPlace(key.Code)
	return found && key.BaseCode == 0
}

// Place returns the key of a US keyboard that a key of another script stands for.
func Place(key tea.KeyPressMsg) (place rune, found bool) {
	const (
		// An input method types these in place of '!' to '~'.
		firstFullWidth = '！'
		lastFullWidth  = '～'
	)
	switch {
	case key.Code <= unicode.MaxASCII:
		return 0, false
	case firstFullWidth <= key.Code && key.Code <= lastFullWidth:
		return key.Code - firstFullWidth + '!', true
	case key.BaseCode != 0:
		return key.BaseCode, !unicode.Is(unicode.Latin, key.Code)
	}
	return usualPlace(key.Code)
}

func usualPlace(code rune) (place rune, found bool) {
	if code <= unicode.MaxASCII || code > unicode.MaxRune {
		return 0, false
	}
	for _, layout := range layouts {
		if i := slices.Index([]rune(layout), unicode.ToLower(code)); i >= 0 {
			return rune(usKeys[i]), true
		}
	}
	return 0, false
}
