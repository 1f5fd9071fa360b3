package imagefile

import (
	"bytes"
	"errors"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
)

func samples(t *testing.T) map[string][]byte {
	var asPNG, asJPEG, asGIF bytes.Buffer
	square := image.NewGray(image.Rect(0, 0, 64, 64))
	if err := errors.Join(png.Encode(&asPNG, square), jpeg.Encode(&asJPEG, square, nil), gif.Encode(&asGIF, square, nil)); err != nil {
		t.Fatal(err)
	}
	// One black pixel, without loss: its size, and five codes of one symbol each.
	webp := "RIFF\x14\x00\x00\x00WEBPVP8L\x08\x00\x00\x00\x2f\x00\x00\x00\x00\x88\x88\x08"
	return map[string][]byte{"png": asPNG.Bytes(), "jpeg": asJPEG.Bytes(), "gif": asGIF.Bytes(), "webp": []byte(webp)}
}

func write(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "shot.txt")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAnImageIsKnownByItsContent(t *testing.T) {
	for want, data := range samples(t) {
		images, err := Read([]string{write(t, data)})
		if err != nil {
			t.Fatalf("%s: %v", want, err)
		}
		if got, err := Format(images[0]); got != want || !bytes.Equal(images[0].Data, data) {
			t.Errorf("a %s is read as %q (%v)", want, got, err)
		}
	}
}

func TestABadImageIsRefusedWithItsCause(t *testing.T) {
	good := samples(t)["png"]
	padded := write(t, slices.Concat(good, make([]byte, api.MaxImageBytes/2)))
	for want, paths := range map[string][]string{
		"there is no image":     {filepath.Join(t.TempDir(), "gone.png")},
		"not a regular file":    {t.TempDir()},
		"is not a PNG":          {write(t, []byte("<svg/>"))},
		"GIF or WebP":           {write(t, nil)},
		"is damaged":            {write(t, good[:len(good)-20])},
		"65535 by 65535 pixels": {write(t, []byte("GIF89a\xff\xff\xff\xff\x00\x00\x00"))},
		"at most 10 images":     slices.Repeat([]string{write(t, good)}, api.MaxImages+1),
		"20 MiB together":       {padded, padded},
	} {
		if _, err := Read(paths); api.CodeOf(err) != api.CodeUsage || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one that says %q", err, want)
		}
	}
}
