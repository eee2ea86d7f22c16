package plot

import "math"

// cell is the side of a square of the ink grid, in pixels.
const cell = 5

// ink records how much is drawn on each part of a plot area, so that labels can keep off it.
type ink struct {
	columns, rows int
	// sums has a border of zeros above and to the left. After total, each entry counts the ink above and left of it.
	sums []int32
}

func newInk(width, height float64) *ink {
	columns, rows := int(width/cell)+2, int(height/cell)+2
	return &ink{columns: columns, rows: rows, sums: make([]int32, columns*rows)}
}

func (k *ink) dot(x, y float64, weight int32) {
	if column, row := int(x/cell)+1, int(y/cell)+1; x >= 0 && y >= 0 && column < k.columns && row < k.rows {
		k.sums[row*k.columns+column] += weight
	}
}

// total readies the grid for under. Nothing can be drawn afterwards.
func (k *ink) total() {
	for row := 1; row < k.rows; row++ {
		var across int32
		for i := row*k.columns + 1; i < (row+1)*k.columns; i++ {
			across += k.sums[i]
			k.sums[i] = across + k.sums[i-k.columns]
		}
	}
}

// under measures the ink beneath a box that touches the plot area.
func (k *ink) under(b box) float64 {
	left, right := max(int(b.left/cell), 0), min(int(math.Ceil(b.right/cell)), k.columns-1)
	top, bottom := max(int(b.top/cell), 0)*k.columns, min(int(math.Ceil(b.bottom/cell)), k.rows-1)*k.columns
	return float64(k.sums[bottom+right] - k.sums[bottom+left] - k.sums[top+right] + k.sums[top+left])
}
