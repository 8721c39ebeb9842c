//go:build !purego

#include "textflag.h"

// Sets a bit of mask for each of the 32 bytes at offset(SI) that is in the set.
#define MATCH(offset, mask) \
	VMOVDQU   offset(SI), Y3; \
	VPCMPEQB  Y0, Y3, Y4;     \
	VPCMPEQB  Y1, Y3, Y5;     \
	VPCMPEQB  Y2, Y3, Y3;     \
	VPOR      Y4, Y5, Y4;     \
	VPOR      Y4, Y3, Y3;     \
	VPMOVMSKB Y3, mask

// Writes the place of the lowest bit of AX, and clears that bit. If there is none, what it writes is overwritten later.
#define PLACE(offset) \
	TZCNTQ AX, DX; \
	BLSRQ  AX, AX; \
	ADDL   BX, DX; \
	MOVL   DX, offset(R9)

#define FOUR_PLACES(offset) \
	PLACE(offset);   \
	PLACE(offset+4); \
	PLACE(offset+8); \
	PLACE(offset+12)

// func findInBlocks(places *int32, text *byte, length int, base int32, set *Set) int
TEXT ·findInBlocks(SB), NOSPLIT, $0-48
	MOVQ         places+0(FP), DI
	MOVQ         text+8(FP), SI
	MOVQ         length+16(FP), CX
	MOVL         base+24(FP), BX
	MOVQ         set+32(FP), AX
	VPBROADCASTB (AX), Y0
	VPBROADCASTB 1(AX), Y1
	VPBROADCASTB 2(AX), Y2
	TESTQ        CX, CX
	JZ           done

block:
	MATCH(0, AX)
	MATCH(32, DX)
	SHLQ  $32, DX
	ORQ   DX, AX
	CMPQ  CX, $64
	JAE   list
	BZHIQ CX, AX, AX // drop what lies past the end

list:
	// Writing more places than there may be spares a branch on their number, which cannot be predicted.
	MOVQ    DI, R9
	POPCNTQ AX, R8
	LEAQ    (DI)(R8*4), DI
	FOUR_PLACES(0)
	TESTQ   AX, AX
	JZ      next

more:
	FOUR_PLACES(16)
	FOUR_PLACES(32)
	FOUR_PLACES(48)
	ADDQ  $48, R9
	TESTQ AX, AX
	JNZ   more

next:
	ADDQ $64, SI
	ADDL $64, BX
	SUBQ $64, CX
	JG   block

done:
	SUBQ places+0(FP), DI
	SHRQ $2, DI
	MOVQ DI, ret+40(FP)
	VZEROUPPER
	RET

// The offsets 0 to 63, a byte each.
DATA offsets<>+0(SB)/8, $0x0706050403020100
DATA offsets<>+8(SB)/8, $0x0f0e0d0c0b0a0908
DATA offsets<>+16(SB)/8, $0x1716151413121110
DATA offsets<>+24(SB)/8, $0x1f1e1d1c1b1a1918
DATA offsets<>+32(SB)/8, $0x2726252423222120
DATA offsets<>+40(SB)/8, $0x2f2e2d2c2b2a2928
DATA offsets<>+48(SB)/8, $0x3736353433323130
DATA offsets<>+56(SB)/8, $0x3f3e3d3c3b3a3938
GLOBL offsets<>(SB), RODATA|NOPTR, $64

// Writes the 16 offsets in a register as places.
#define SIXTEEN_PLACES(offsets, at) \
	VPMOVZXBD offsets, Z7; \
	VPADDD    Z4, Z7, Z7;  \
	VMOVDQU32 Z7, at(DI)

// func findInWideBlocks(places *int32, text *byte, length int, base int32, set *Set) int
TEXT ·findInWideBlocks(SB), NOSPLIT, $0-48
	MOVQ         places+0(FP), DI
	MOVQ         text+8(FP), SI
	MOVQ         length+16(FP), CX
	MOVL         base+24(FP), BX
	MOVQ         set+32(FP), AX
	VPBROADCASTB (AX), Z0
	VPBROADCASTB 1(AX), Z1
	VPBROADCASTB 2(AX), Z2
	VMOVDQU8     offsets<>(SB), Z3
	MOVQ         $-1, R8
	MOVL         $64, R9

block:
	// K1 has a bit for each byte of the block that is in the text.
	MOVQ          CX, DX
	CMPQ          CX, R9
	CMOVQHI       R9, DX
	BZHIQ         DX, R8, DX
	KMOVQ         DX, K1
	VMOVDQU8.Z    (SI), K1, Z5
	VPCMPEQB      Z0, Z5, K1, K2
	VPCMPEQB      Z1, Z5, K1, K3
	VPCMPEQB      Z2, Z5, K1, K4
	KORQ          K2, K3, K2
	KORQ          K2, K4, K2
	VPCOMPRESSB   Z3, K2, Z5
	KMOVQ         K2, AX
	POPCNTQ       AX, AX
	VPBROADCASTD  BX, Z4
	SIXTEEN_PLACES(X5, 0)
	VEXTRACTI32X4 $1, Z5, X6
	SIXTEEN_PLACES(X6, 64)
	CMPQ          AX, $32
	JLS           next
	VEXTRACTI32X4 $2, Z5, X6
	SIXTEEN_PLACES(X6, 128)
	VEXTRACTI32X4 $3, Z5, X6
	SIXTEEN_PLACES(X6, 192)

next:
	LEAQ (DI)(AX*4), DI
	ADDQ $64, SI
	ADDL $64, BX
	SUBQ $64, CX
	JG   block

	SUBQ places+0(FP), DI
	SHRQ $2, DI
	MOVQ DI, ret+40(FP)
	VZEROUPPER
	RET
