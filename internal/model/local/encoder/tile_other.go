//go:build purego || !(amd64 || arm64)

package encoder

func tile(out []float32, stride int, x []float32, inputs int, weights, bias []float32) {
	tileInGo(out, stride, x, inputs, weights, bias)
}
