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
