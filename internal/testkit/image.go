package testkit

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"image"
	"image/png"
)

// Image writes a small PNG that is like no other. It returns the path, and the content as a request to a model holds it.
func (h *Home) Image(name string) (path, encoded string) {
	noise := image.NewGray(image.Rect(0, 0, 32, 32))
	_, _ = rand.Read(noise.Pix) // It never fails.
	var data bytes.Buffer
	h.check(png.Encode(&data, noise))
	return h.Write(name, data.String()), base64.StdEncoding.EncodeToString(data.Bytes())
}
