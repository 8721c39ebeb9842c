//go:build !purego

#include "textflag.h"

// The four functions of RFC 1321 leave their results in Y4.
#define F(b, c, d) VPXOR c, d, Y4; VPAND b, Y4, Y4; VPXOR d, Y4, Y4
#define G(b, c, d) VPXOR b, c, Y4; VPAND d, Y4, Y4; VPXOR c, Y4, Y4
#define H(b, c, d) VPXOR c, d, Y4; VPXOR b, Y4, Y4
#define I(b, c, d) VPXOR Y6, d, Y4; VPOR b, Y4, Y4; VPXOR c, Y4, Y4

// a = b + (a + Y4 + constant + word) rotated left, for the nth of the steps at BX.
#define STEP(a, b, n, rotation) \
	MOVL (8*n+4)(BX), DX;       \
	VPBROADCASTD (8*n)(BX), Y5; \
	VPADDD (SI)(DX*1), Y5, Y5;  \
	VPADDD Y5, a, a;            \
	VPADDD Y4, a, a;            \
	VPSLLD $rotation, a, Y5;    \
	VPSRLD $(32-rotation), a, a; \
	VPOR Y5, a, a;              \
	VPADDD b, a, a

// A round takes the same four steps four times.
#define ROUND(label, f, r0, r1, r2, r3) \
	MOVL $4, CX;                        \
label:                                  \
	f(Y1, Y2, Y3); STEP(Y0, Y1, 0, r0); \
	f(Y0, Y1, Y2); STEP(Y3, Y0, 1, r1); \
	f(Y3, Y0, Y1); STEP(Y2, Y3, 2, r2); \
	f(Y2, Y3, Y0); STEP(Y1, Y2, 3, r3); \
	ADDQ $32, BX;                       \
	DECL CX;                            \
	JNZ label

#define ADD_TO_STATE(offset, y) VPADDD offset(DI), y, y; VMOVDQU y, offset(DI)

// func runMD5Steps(state *md5State, block *md5Block, steps *[64]md5Step)
TEXT ·runMD5Steps(SB), NOSPLIT, $0-24
	MOVQ state+0(FP), DI
	MOVQ block+8(FP), SI
	MOVQ steps+16(FP), BX
	VMOVDQU (DI), Y0
	VMOVDQU 32(DI), Y1
	VMOVDQU 64(DI), Y2
	VMOVDQU 96(DI), Y3
	VPCMPEQD Y6, Y6, Y6
	ROUND(first, F, 7, 12, 17, 22)
	ROUND(second, G, 5, 9, 14, 20)
	ROUND(third, H, 4, 11, 16, 23)
	ROUND(fourth, I, 6, 10, 15, 21)
	ADD_TO_STATE(0, Y0)
	ADD_TO_STATE(32, Y1)
	ADD_TO_STATE(64, Y2)
	ADD_TO_STATE(96, Y3)
	VZEROUPPER
	RET
