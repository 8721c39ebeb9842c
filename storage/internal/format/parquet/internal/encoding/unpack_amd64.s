//go:build !purego

#include "textflag.h"

DATA lanes<>+0(SB)/8, $0x0000000100000000
DATA lanes<>+8(SB)/8, $0x0000000300000002
DATA lanes<>+16(SB)/8, $0x0000000500000004
DATA lanes<>+24(SB)/8, $0x0000000700000006
GLOBL lanes<>(SB), RODATA|NOPTR, $32

#define BROADCAST(from, x, y) MOVL from, AX; VMOVD AX, x; VPBROADCASTD x, y

// func unpackGroups(dst *int32, packed *byte, groups, width int) uint32
//
// The low half of a register takes the 16 bytes where value 0 starts, and the high half those where value 4 does.
// A shuffle brings each lane the four bytes that hold its value; a shift and a mask leave the value.
TEXT ·unpackGroups(SB), NOSPLIT, $0-36
	MOVQ dst+0(FP), DI
	MOVQ packed+8(FP), SI
	MOVQ groups+16(FP), BX
	MOVQ width+24(FP), CX
	MOVQ CX, DX
	SHRQ $1, DX                 // the byte where value 4 starts

	BROADCAST(CX, X0, Y0)
	VPMULLD lanes<>(SB), Y0, Y1 // each value's first bit
	BROADCAST($7, X2, Y2)
	VPAND Y1, Y2, Y2            // Y2: the shifts
	VPSRLD $3, Y1, Y1
	VPSHUFD $0, Y1, Y3
	VPSUBD Y3, Y1, Y1           // each value's first byte, within its half
	BROADCAST($0x01010101, X3, Y3)
	VPMULLD Y3, Y1, Y1
	BROADCAST($0x03020100, X3, Y3)
	VPADDD Y3, Y1, Y1           // Y1: the shuffle
	VPCMPEQD Y3, Y3, Y3
	VPSLLVD Y0, Y3, Y3          // Y3: the bits to clear
	VPXOR Y4, Y4, Y4            // Y4: the largest values

loop:
	VMOVDQU (SI), X0
	VINSERTI128 $1, (SI)(DX*1), Y0, Y0
	VPSHUFB Y1, Y0, Y0
	VPSRLVD Y2, Y0, Y0
	VPANDN Y0, Y3, Y0
	VMOVDQU Y0, (DI)
	VPMAXUD Y0, Y4, Y4
	ADDQ CX, SI
	ADDQ $32, DI
	DECQ BX
	JNZ loop

	VEXTRACTI128 $1, Y4, X0
	VPMAXUD X0, X4, X4
	VPSHUFD $0x4e, X4, X0
	VPMAXUD X0, X4, X4
	VPSHUFD $0xb1, X4, X0
	VPMAXUD X0, X4, X4
	VMOVD X4, AX
	VZEROUPPER
	MOVL AX, ret+32(FP)
	RET

// func takeGroups(dst, src, places *int32, count, last int) int
TEXT ·takeGroups(SB), NOSPLIT, $0-48
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ places+16(FP), BX
	MOVQ count+24(FP), R8
	MOVQ last+32(FP), R9
	XORL CX, CX

loop:
	MOVL (BX)(CX*4), AX
	CMPQ AX, R9
	JHI done
	MOVL 28(BX)(CX*4), DX
	SUBL AX, DX
	CMPL DX, $15
	JHI done
	VPBROADCASTD (BX)(CX*4), Y0
	VMOVDQU (BX)(CX*4), Y1
	VPSUBD Y0, Y1, Y0
	VPERMD (SI)(AX*4), Y0, Y1
	VPERMD 32(SI)(AX*4), Y0, Y2
	VPSLLD $28, Y0, Y0
	VBLENDVPS Y0, Y2, Y1, Y0
	VMOVDQU Y0, (DI)(CX*4)
	ADDQ $8, CX
	CMPQ CX, R8
	JL loop

done:
	VZEROUPPER
	MOVQ CX, ret+40(FP)
	RET

// func markWords(bitmap *uint64, levels *uint8, words, threshold int)
TEXT ·markWords(SB), NOSPLIT, $0-32
	MOVQ bitmap+0(FP), DI
	MOVQ levels+8(FP), SI
	MOVQ words+16(FP), CX
	MOVQ threshold+24(FP), AX
	DECL AX
	VMOVD AX, X0
	VPBROADCASTB X0, Y0 // what the levels must exceed, as signed bytes

loop:
	VMOVDQU (SI), Y1
	VMOVDQU 32(SI), Y2
	VPCMPGTB Y0, Y1, Y1
	VPCMPGTB Y0, Y2, Y2
	VPMOVMSKB Y1, AX
	VPMOVMSKB Y2, BX
	SHLQ $32, BX
	ORQ BX, AX
	MOVQ AX, (DI)
	ADDQ $64, SI
	ADDQ $8, DI
	DECQ CX
	JNZ loop

	VZEROUPPER
	RET

// func bigEndianFours(dst *int64, data *byte, fours, size int, shuffle *[16]uint8)
//
// Each half of a register takes two integers. Flipping the sign bit and subtracting it extends the sign.
TEXT ·bigEndianFours(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ data+8(FP), SI
	MOVQ fours+16(FP), BX
	MOVQ size+24(FP), DX
	MOVQ shuffle+32(FP), AX
	VBROADCASTI128 (AX), Y1
	LEAQ -1(DX*8), CX
	MOVL $1, AX
	SHLQ CX, AX
	VMOVQ AX, X2
	VPBROADCASTQ X2, Y2 // the sign bit

loop:
	VMOVDQU (SI), X0
	VINSERTI128 $1, (SI)(DX*2), Y0, Y0
	VPSHUFB Y1, Y0, Y0
	VPXOR Y2, Y0, Y0
	VPSUBQ Y2, Y0, Y0
	VMOVDQU Y0, (DI)
	LEAQ (SI)(DX*4), SI
	ADDQ $32, DI
	DECQ BX
	JNZ loop

	VZEROUPPER
	RET

// func narrowSixteens(dst *uint8, values *int32, sixteens int)
TEXT ·narrowSixteens(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ values+8(FP), SI
	MOVQ sixteens+16(FP), CX

loop:
	VMOVDQU (SI), X0
	VMOVDQU 32(SI), X1
	VPACKUSDW 16(SI), X0, X0
	VPACKUSDW 48(SI), X1, X1
	VPACKUSWB X1, X0, X0
	VMOVDQU X0, (DI)
	ADDQ $64, SI
	ADDQ $16, DI
	DECQ CX
	JNZ loop

	RET
