//go:build !purego

#include "textflag.h"

// Y0 to Y11 hold the tile, two to a row; Y12 and Y13 hold one input's weights.

#define START(low, high) \
	VMOVUPS (DX), low; \
	VMOVUPS 32(DX), high

#define ROW(x, low, high) \
	VBROADCASTSS x, Y14; \
	VFMADD231PS  Y12, Y14, low; \
	VFMADD231PS  Y13, Y14, high

#define STORE(low, high) \
	VMOVUPS low, (DI); \
	VMOVUPS high, 32(DI); \
	LEAQ    (DI)(R8*4), DI

// func tileAVX2(out *float32, stride int, x *float32, inputs int, weights, bias *float32)
TEXT ·tileAVX2(SB), NOSPLIT, $0-48
	MOVQ out+0(FP), DI
	MOVQ stride+8(FP), R8
	MOVQ x+16(FP), SI
	MOVQ inputs+24(FP), CX
	MOVQ weights+32(FP), BX
	MOVQ bias+40(FP), DX

	// R9 is the size of a row of x; SI walks rows 0 to 2, and AX rows 3 to 5.
	MOVQ CX, R9
	SHLQ $2, R9
	LEAQ (SI)(R9*2), AX
	ADDQ R9, AX

	START(Y0, Y1)
	START(Y2, Y3)
	START(Y4, Y5)
	START(Y6, Y7)
	START(Y8, Y9)
	START(Y10, Y11)

next:
	VMOVUPS (BX), Y12
	VMOVUPS 32(BX), Y13
	ROW((SI), Y0, Y1)
	ROW((SI)(R9*1), Y2, Y3)
	ROW((SI)(R9*2), Y4, Y5)
	ROW((AX), Y6, Y7)
	ROW((AX)(R9*1), Y8, Y9)
	ROW((AX)(R9*2), Y10, Y11)
	ADDQ $4, SI
	ADDQ $4, AX
	ADDQ $64, BX
	DECQ CX
	JNZ  next

	STORE(Y0, Y1)
	STORE(Y2, Y3)
	STORE(Y4, Y5)
	STORE(Y6, Y7)
	STORE(Y8, Y9)
	STORE(Y10, Y11)
	VZEROUPPER
	RET
