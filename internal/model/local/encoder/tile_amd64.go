//go:build !purego

package encoder

import "golang.org/x/sys/cpu"

func tile(out []float32, stride int, x []float32, inputs int, weights, bias []float32) {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		tileAVX2(&out[0], stride, &x[0], inputs, &weights[0], &bias[0])
	} else {
		tileInGo(out, stride, x, inputs, weights, bias)
	}
}

//go:noescape
func tileAVX2(out *float32, stride int, x *float32, inputs int, weights, bias *float32)
