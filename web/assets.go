package web

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
)

//go:embed assets
var assetFiles embed.FS

// Asset is a file that pages load. Its name holds a hash of its body, so it can be cached for ever.
type Asset struct {
	Name        string
	ContentType string
	Body        []byte
}

// All the stylesheets are served as one, and all the scripts as one module, each in the order of their names.
var (
	stylesheet = newAsset("css", "text/css; charset=utf-8")
	script     = newAsset("js", "text/javascript; charset=utf-8")
	icon       = newAsset("svg", "image/svg+xml")
)

// Assets lists what is served at /assets/NAME.
var Assets = []Asset{stylesheet, script, icon}

func (f Frame) assetLink(asset Asset) string { return f.Link("/assets/"+asset.Name, nil) }

func newAsset(extension, contentType string) Asset {
	body := concatenate("*." + extension)
	sum := sha256.Sum256(body)
	return Asset{Name: fmt.Sprintf("paretoboard-%x.%s", sum[:6], extension), ContentType: contentType, Body: body}
}

// concatenate joins the embedded files that match some patterns. They are part of the program, so it can't fail.
func concatenate(patterns ...string) []byte {
	var body []byte
	for _, pattern := range patterns {
		names, err := fs.Glob(assetFiles, "assets/"+pattern)
		if err != nil || len(names) == 0 {
			panic("web: no asset matches " + pattern)
		}
		for _, name := range names {
			text, err := assetFiles.ReadFile(name)
			if err != nil {
				panic(err)
			}
			body = append(body, text...)
		}
	}
	return body
}
