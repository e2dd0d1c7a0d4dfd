//go:build !purego

#include "textflag.h"

// V0 to V23 hold the tile, four to a row; V24 to V27 hold one input's weights.

#define ROW(x, a, b, c, d) \
	VLD1R.P 4(x), [V28.S4]; \
	VFMLA   V24.S4, V28.S4, a.S4; \
	VFMLA   V25.S4, V28.S4, b.S4; \
	VFMLA   V26.S4, V28.S4, c.S4; \
	VFMLA   V27.S4, V28.S4, d.S4

#define STORE(a, b, c, d) \
	VST1 [a.S4, b.S4, c.S4, d.S4], (R0); \
	ADD  R1<<2, R0, R0

// func tileNEON(out *float32, stride int, x *float32, inputs int, weights, bias *float32)
TEXT ·tileNEON(SB), NOSPLIT, $0-48
	MOVD out+0(FP), R0
	MOVD stride+8(FP), R1
	MOVD x+16(FP), R6
	MOVD inputs+24(FP), R2
	MOVD weights+32(FP), R3
	MOVD bias+40(FP), R4

	// R6 to R11 walk the rows of x.
	ADD R2<<2, R6, R7
	ADD R2<<2, R7, R8
	ADD R2<<2, R8, R9
	ADD R2<<2, R9, R10
	ADD R2<<2, R10, R11

	VLD1 (R4), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1 (R4), [V4.S4, V5.S4, V6.S4, V7.S4]
	VLD1 (R4), [V8.S4, V9.S4, V10.S4, V11.S4]
	VLD1 (R4), [V12.S4, V13.S4, V14.S4, V15.S4]
	VLD1 (R4), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD1 (R4), [V20.S4, V21.S4, V22.S4, V23.S4]

next:
	VLD1.P 64(R3), [V24.S4, V25.S4, V26.S4, V27.S4]
	ROW(R6, V0, V1, V2, V3)
	ROW(R7, V4, V5, V6, V7)
	ROW(R8, V8, V9, V10, V11)
	ROW(R9, V12, V13, V14, V15)
	ROW(R10, V16, V17, V18, V19)
	ROW(R11, V20, V21, V22, V23)
	SUBS   $1, R2, R2
	BNE    next

	STORE(V0, V1, V2, V3)
	STORE(V4, V5, V6, V7)
	STORE(V8, V9, V10, V11)
	STORE(V12, V13, V14, V15)
	STORE(V16, V17, V18, V19)
	STORE(V20, V21, V22, V23)
	RET
