package plot

import (
	"strings"
	"unicode"
)

// TextWidth estimates the width of a text in pixels. It errs on the wide side for the fonts of the stylesheet.
func TextWidth(text string, size float64) float64 {
	var ems float64
	for _, r := range text {
		switch {
		case strings.ContainsRune(" .,:;'|!Iijl", r):
			ems += 0.3
		case strings.ContainsRune("frt-()/", r):
			ems += 0.43
		case r >= 0x2000 || strings.ContainsRune("MWmw@%", r):
			ems++
		case unicode.IsUpper(r):
			ems += 0.72
		default:
			ems += 0.65
		}
	}
	return ems * size
}

// Shorten cuts a text to a width in pixels, ending it with an ellipsis if it had to.
func Shorten(text string, size, width float64) string {
	if TextWidth(text, size) <= width {
		return text
	}
	width -= TextWidth("…", size)
	for i, r := range text {
		if width -= TextWidth(string(r), size); width < 0 {
			return text[:i] + "…"
		}
	}
	return text
}
