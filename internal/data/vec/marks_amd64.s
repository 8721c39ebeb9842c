//go:build !purego

#include "textflag.h"

#define LOAD_ARGUMENTS \
	MOVQ marks+0(FP), DI;   \
	MOVQ codes+8(FP), SI;     \
	MOVQ words+16(FP), CX;    \
	SHLQ $3, CX;              \
	MOVQ verdicts+24(FP), BX; \
	VPCMPEQD Y5, Y5, Y5;      \
	VPSRLD $27, Y5, Y5

// Takes eight codes in Y4 and their words of verdicts in Y0, stores their bits as a byte of marks, and moves on.
#define STORE_MARKS \
	VPANDN Y5, Y4, Y4;  \
	VPSLLVD Y4, Y0, Y0; \
	VMOVMSKPS Y0, AX;   \
	MOVB AX, (DI);      \
	INCQ DI;            \
	ADDQ $32, SI;       \
	DECQ CX

#define LOAD_LANE(lane) \
	MOVL (4*lane)(SP), AX;        \
	VPBROADCASTD (BX)(AX*4), Y3; \
	VPBLENDD $(1<<lane), Y3, Y0, Y0

// Loads into Y0 the eight words at BX whose numbers are in Y2. VPGATHERDD is several times slower on some processors.
#define GATHER \
	VMOVDQU Y2, (SP);             \
	MOVL (SP), AX;                \
	VPBROADCASTD (BX)(AX*4), Y0; \
	LOAD_LANE(1);                 \
	LOAD_LANE(2);                 \
	LOAD_LANE(3);                 \
	LOAD_LANE(4);                 \
	LOAD_LANE(5);                 \
	LOAD_LANE(6);                 \
	LOAD_LANE(7)

// func lookUpFew(marks *uint64, codes *int32, words int, verdicts *[8]uint32)
TEXT ·lookUpFew(SB), NOSPLIT, $0-32
	LOAD_ARGUMENTS
	VMOVDQU (BX), Y1

loop:
	VMOVDQU (SI), Y4
	VPSRLD $5, Y4, Y2
	VPERMD Y1, Y2, Y0
	STORE_MARKS
	JNZ loop
	VZEROUPPER
	RET

// func lookUpMany(marks *uint64, codes *int32, words int, verdicts *uint32, last int)
TEXT ·lookUpMany(SB), NOSPLIT, $32-40
	LOAD_ARGUMENTS
	MOVQ last+32(FP), AX
	VMOVD AX, X1
	VPBROADCASTD X1, Y1

loop:
	VMOVDQU (SI), Y4
	VPSRLD $5, Y4, Y2
	VPMINUD Y2, Y1, Y2
	GATHER
	STORE_MARKS
	JNZ loop
	VZEROUPPER
	RET

// func compareRange(marks *uint64, values *int64, words int, low, high int64)
//
// Subtracting low and flipping the sign bit, both in one subtraction, turn the test into one signed comparison.
TEXT ·compareRange(SB), NOSPLIT, $0-40
	MOVQ marks+0(FP), DI
	MOVQ values+8(FP), SI
	MOVQ words+16(FP), CX
	SHLQ $3, CX
	MOVQ low+24(FP), AX
	BTCQ $63, AX
	MOVQ high+32(FP), DX
	SUBQ AX, DX
	VMOVQ AX, X2
	VPBROADCASTQ X2, Y2
	VMOVQ DX, X3
	VPBROADCASTQ X3, Y3

loop:
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1
	VPSUBQ Y2, Y0, Y0
	VPSUBQ Y2, Y1, Y1
	VPCMPGTQ Y3, Y0, Y0
	VPCMPGTQ Y3, Y1, Y1
	VMOVMSKPD Y0, AX
	VMOVMSKPD Y1, DX
	SHLL $4, DX
	ORL DX, AX
	NOTL AX
	MOVB AX, (DI)
	INCQ DI
	ADDQ $64, SI
	DECQ CX
	JNZ loop
	VZEROUPPER
	RET

// func listBytes(rows *int32, words *uint64, count int, places *[256][8]uint8) int
TEXT ·listBytes(SB), NOSPLIT, $0-40
	MOVQ rows+0(FP), DI
	MOVQ words+8(FP), SI
	MOVQ count+16(FP), CX
	MOVQ places+24(FP), BX
	XORQ DX, DX
	VPXOR Y1, Y1, Y1 // the byte's first row
	MOVL $8, AX
	VMOVD AX, X2
	VPBROADCASTD X2, Y2

loop:
	MOVBQZX (SI), AX
	VPMOVZXBD (BX)(AX*8), Y0
	VPADDD Y1, Y0, Y0
	VMOVDQU Y0, (DI)(DX*4)
	POPCNTQ AX, AX
	ADDQ AX, DX
	VPADDD Y2, Y1, Y1
	INCQ SI
	DECQ CX
	JNZ loop
	VZEROUPPER
	MOVQ DX, ret+32(FP)
	RET

// func lookUpInts(marks *uint64, values *int64, words int, set *uint64, low int64, span int)
//
// Each value's distance from low is narrowed to 32 bits. One that is out of range becomes span, whose bit is clear.
TEXT ·lookUpInts(SB), NOSPLIT, $32-48
	MOVQ marks+0(FP), DI
	MOVQ values+8(FP), SI
	MOVQ words+16(FP), CX
	SHLQ $3, CX
	MOVQ set+24(FP), BX
	VPCMPEQD Y5, Y5, Y5
	VPSRLD $27, Y5, Y5
	MOVQ low+32(FP), AX
	VMOVQ AX, X6
	VPBROADCASTQ X6, Y6
	MOVQ span+40(FP), AX
	VMOVD AX, X7
	VPBROADCASTD X7, Y7
	VPXOR Y8, Y8, Y8

loop:
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1
	VPSUBQ Y6, Y0, Y0
	VPSUBQ Y6, Y1, Y1
	VSHUFPS $0x88, Y1, Y0, Y4 // the low halves
	VSHUFPS $0xdd, Y1, Y0, Y2 // the high halves
	VPCMPEQD Y8, Y2, Y2
	VPMINUD Y7, Y4, Y4
	VPBLENDVB Y2, Y4, Y7, Y4
	VPERMQ $0xd8, Y4, Y4      // back in the order of the rows
	VPSRLD $5, Y4, Y2
	GATHER
	ADDQ $32, SI
	STORE_MARKS
	JNZ loop
	VZEROUPPER
	RET
