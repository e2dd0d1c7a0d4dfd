package encoder

import (
	"math"
	"sync"
)

// A product is worked out in tiles of this size, which fill the registers.
const (
	tileRows    = 6
	tileColumns = 16
)

// A matrix is stored by rows, with spare ones up to a whole tile.
type matrix struct {
	rows, columns int
	values        []float32
}

// resize keeps the values when the matrix does not grow.
func (m *matrix) resize(rows, columns int) {
	m.rows, m.columns = rows, columns
	if size := (rows + tileRows - 1) / tileRows * tileRows * columns; size > len(m.values) {
		m.values = make([]float32, size)
	}
}

func (m *matrix) row(r int) []float32 { return m.values[r*m.columns:][:m.columns] }

// A linear is a layer's weights, in the order in which a tile reads them:
// by group of outputs, then by input.
type linear struct{ weights, bias []float32 }

// newLinear takes weights as they are stored: one row for each output.
func newLinear(weights, bias []float32) linear {
	inputs := len(weights) / len(bias)
	packed := make([]float32, len(weights))
	for output := range bias {
		group := packed[output/tileColumns*tileColumns*inputs:]
		for input, w := range weights[output*inputs:][:inputs] {
			group[input*tileColumns+output%tileColumns] = w
		}
	}
	return linear{packed, bias}
}

// apply sets out to x·weightsᵀ + bias. The slices are cut to the exact
// extent of the tile, as the assembly checks no bounds.
func (l linear) apply(out, x *matrix) {
	out.resize(x.rows, len(l.bias))
	for c := 0; c < out.columns; c += tileColumns {
		weights, bias := l.weights[c*x.columns:][:tileColumns*x.columns], l.bias[c:][:tileColumns]
		for r := 0; r < x.rows; r += tileRows {
			tile(out.values[r*out.columns+c:][:(tileRows-1)*out.columns+tileColumns], out.columns,
				x.values[r*x.columns:][:tileRows*x.columns], x.columns, weights, bias)
		}
	}
}

// tileInGo is tile for any processor.
func tileInGo(out []float32, stride int, x []float32, inputs int, weights, bias []float32) {
	for r := range tileRows {
		for c := 0; c < tileColumns; c += 8 {
			b := bias[c:][:8]
			s0, s1, s2, s3, s4, s5, s6, s7 := b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7]
			for i, v := range x[r*inputs:][:inputs] {
				w := weights[i*tileColumns+c:][:8]
				s0, s1, s2, s3 = s0+v*w[0], s1+v*w[1], s2+v*w[2], s3+v*w[3]
				s4, s5, s6, s7 = s4+v*w[4], s5+v*w[5], s6+v*w[6], s7+v*w[7]
			}
			copy(out[r*stride+c:], []float32{s0, s1, s2, s3, s4, s5, s6, s7})
		}
	}
}

// GELU is x·Φ(x). Φ comes from a table, since math.Erf would take half as
// long as all the products; between entries it is off by less than 1e-6.
const (
	geluReach = 6
	geluSteps = 256
)

var geluTable = sync.OnceValue(func() []float32 {
	table := make([]float32, 2*geluReach*geluSteps+2)
	for i := range table {
		table[i] = float32((1 + math.Erf((float64(i)/geluSteps-geluReach)/math.Sqrt2)) / 2)
	}
	return table
})

func gelu(values []float32) {
	table := geluTable()
	for i, x := range values {
		switch {
		case x <= -geluReach:
			values[i] = 0
		case x < geluReach:
			at := (x + geluReach) * geluSteps
			n := int(at)
			values[i] = x * (table[n] + (at-float32(n))*(table[n+1]-table[n]))
		}
	}
}

func add(to, values []float32) {
	for i, v := range values[:len(to)] {
		to[i] += v
	}
}

// Dot multiplies a by the first len(a) values of b.
func Dot(a, b []float32) float32 {
	b = b[:len(a)]
	var s0, s1, s2, s3 float32
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0, s1, s2, s3 = s0+a[0]*b[0], s1+a[1]*b[1], s2+a[2]*b[2], s3+a[3]*b[3]
	}
	for i, v := range a {
		s0 += v * b[i]
	}
	return s0 + s1 + s2 + s3
}

// Unit scales v to length 1, in place, and returns it.
func Unit(v []float32) []float32 {
	if length := float32(math.Sqrt(float64(Dot(v, v)))); length > 0 {
		for i := range v {
			v[i] /= length
		}
	}
	return v
}
