// Package imagefile reads and checks the images that go with a prompt.
package imagefile

import (
	"bytes"
	"errors"
	"image"
	"io/fs"

	// These are the formats that the agents take.
	_ "image/gif"
	_ "image/jpeg"
	_ "image/png"

	_ "golang.org/x/image/webp"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/bounded"
)

// maxPixels bounds the memory that it takes to decode an image.
const maxPixels = 50_000_000

var (
	errTooMany  = api.Errorf(api.CodeUsage, "a prompt takes at most %d images", api.MaxImages)
	errTooLarge = api.Errorf(api.CodeUsage, "a prompt's images may be at most %d MiB together", api.MaxImageBytes>>20)
)

// Read returns the images in some files. It decodes each to its end, since
// an agent may leave out a damaged one without a word.
func Read(paths []string) ([]api.Image, error) {
	if len(paths) > api.MaxImages {
		return nil, errTooMany
	}
	var images []api.Image
	room := api.MaxImageBytes
	for _, path := range paths {
		data, err := bounded.ReadFile(path, int64(room))
		switch {
		case errors.Is(err, bounded.ErrTooLarge):
			return nil, api.Errorf(api.CodeUsage, "%s does not fit: %v", path, errTooLarge)
		case errors.Is(err, fs.ErrNotExist):
			return nil, api.Errorf(api.CodeUsage, "there is no image %s", path)
		case err != nil:
			return nil, api.Errorf(api.CodeUsage, "cannot read the image: %v", err)
		}
		room -= len(data)
		found := api.Image{Name: path, Data: data}
		if _, err := Format(found); err != nil {
			return nil, err
		}
		if _, _, err := image.Decode(bytes.NewReader(data)); err != nil {
			return nil, errDamaged(found, err)
		}
		images = append(images, found)
	}
	return images, nil
}

// Check says why some images cannot go with one prompt, if so. It reads only their headers.
func Check(images []api.Image) error {
	if len(images) > api.MaxImages {
		return errTooMany
	}
	size := 0
	for _, one := range images {
		if _, err := Format(one); err != nil {
			return err
		}
		size += len(one.Data)
	}
	if size > api.MaxImageBytes {
		return errTooLarge
	}
	return nil
}

// Format returns png, jpeg, gif or webp, by the image's content. It serves as
// a file's extension, and after "image/" as a media type.
func Format(of api.Image) (string, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(of.Data))
	switch {
	case errors.Is(err, image.ErrFormat):
		return "", api.Errorf(api.CodeUsage, "%q is not a PNG, JPEG, GIF or WebP image", of.Name)
	case err != nil:
		return "", errDamaged(of, err)
	case int64(config.Width)*int64(config.Height) > maxPixels:
		return "", api.Errorf(api.CodeUsage, "%q has %d by %d pixels, and an image may have at most %d million; scale it down", of.Name, config.Width, config.Height, maxPixels/1_000_000)
	}
	return format, nil
}

func errDamaged(of api.Image, cause error) error {
	return api.Errorf(api.CodeUsage, "%q is damaged or cannot be decoded (%v); save it again as a PNG", of.Name, cause)
}
