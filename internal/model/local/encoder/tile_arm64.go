//go:build !purego

package encoder

func tile(out []float32, stride int, x []float32, inputs int, weights, bias []float32) {
	tileNEON(&out[0], stride, &x[0], inputs, &weights[0], &bias[0])
}

//go:noescape
func tileNEON(out *float32, stride int, x *float32, inputs int, weights, bias *float32)
