package web

import (
	"encoding/hex"
	"fmt"
	"math"
	"regexp"
	"testing"

	"paretoboard/internal/model"
	"paretoboard/web/plot"
)

type matrix [3][3]float64

func (m matrix) times(v [3]float64) (product [3]float64) {
	for i, row := range m {
		product[i] = row[0]*v[0] + row[1]*v[1] + row[2]*v[2]
	}
	return product
}

// visions act on linear RGB. They are those of Machado, Oliveira and Fernandes (2009), at full severity.
var visions = map[string]matrix{
	"normal vision": {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
	"protanopia":    {{0.152286, 1.052583, -0.204868}, {0.114503, 0.786281, 0.099216}, {-0.003882, -0.048116, 1.051998}},
	"deuteranopia":  {{0.367322, 0.860646, -0.227968}, {0.280085, 0.672501, 0.047413}, {-0.011820, 0.042940, 0.968881}},
	"tritanopia":    {{1.255528, -0.076749, -0.178779}, {-0.078411, 0.930809, 0.147602}, {0.004733, 0.691367, 0.303900}},
}

// seen gives a colour in Oklab, where distance follows perceived difference.
func seen(color string, vision matrix) [3]float64 {
	channels, _ := hex.DecodeString(color)
	var rgb [3]float64
	for i, channel := range channels {
		if rgb[i] = float64(channel) / 255; rgb[i] <= 0.04045 {
			rgb[i] /= 12.92
		} else {
			rgb[i] = math.Pow((rgb[i]+0.055)/1.055, 2.4)
		}
	}
	rgb = vision.times(rgb)
	for i := range rgb {
		rgb[i] = max(0, min(rgb[i], 1))
	}
	cones := matrix{{0.41222, 0.53633, 0.05145}, {0.21190, 0.68070, 0.10740}, {0.08830, 0.28172, 0.62998}}.times(rgb)
	return matrix{{0.21045, 0.79362, -0.00407}, {1.97800, -2.42859, 0.45059}, {0.02590, 0.78277, -0.80868}}.
		times([3]float64{math.Cbrt(cones[0]), math.Cbrt(cones[1]), math.Cbrt(cones[2])})
}

func colorsOf(t *testing.T, class string) (lightAndDark []string) {
	t.Helper()
	match := regexp.MustCompile(`\.` + class + ` \{ --series: light-dark\(#(\w{6}), #(\w{6})\)`).FindStringSubmatch(string(stylesheet.Body))
	if match == nil {
		t.Fatalf("the stylesheet has no colours for %s", class)
	}
	return match[1:]
}

func TestHardwareColorsStayApartForTheColorBlind(t *testing.T) {
	const least = 0.09 // a difference of 0.02 can just be noticed
	for i, one := range namedColors {
		for _, other := range namedColors[:i] {
			ours, theirs := colorsOf(t, Palette{}.Color(one)), colorsOf(t, Palette{}.Color(other))
			for theme := range ours {
				for name, vision := range visions {
					a, b := seen(ours[theme], vision), seen(theirs[theme], vision)
					if apart := math.Hypot(a[0]-b[0], math.Hypot(a[1]-b[1], a[2]-b[2])); apart < least {
						t.Errorf("with %s, #%s of %s and #%s of %s are %.3f apart", name, ours[theme], one, theirs[theme], other, apart)
					}
				}
			}
		}
	}
}

func TestUnknownHardwareGetsColorsOfItsOwn(t *testing.T) {
	var all []model.Series
	for i := range 3 * spareColors {
		all = append(all, model.Series{Hardware: fmt.Sprintf("chip-%d", i*i)})
		palette, uses := NewPalette(all), map[string]int{}
		for _, s := range all {
			class := palette.Color(s.Hardware)
			colorsOf(t, class)
			if uses[class]++; uses[class] > 1+i/spareColors {
				t.Fatalf("%d of %d kinds of hardware share %s", uses[class], len(all), class)
			}
		}
	}
}

func TestSeriesOfOneGPUNeverLookAlike(t *testing.T) {
	var series []model.Series
	for i := range plot.Dashes * plot.Markers {
		series = append(series, model.Series{Hardware: "b200", Framework: fmt.Sprint(i % 3), Variant: fmt.Sprint(i / 3)})
	}
	looks := map[plot.Style]bool{}
	for _, style := range (Palette{}).Styles(series) {
		looks[style] = true
	}
	if len(looks) != len(series) {
		t.Errorf("%d series have %d looks", len(series), len(looks))
	}
}
