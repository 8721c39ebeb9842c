//go:build !purego

#include "go_asm.h"
#include "textflag.h"

DATA constants<>+0(SB)/8, $0x8040201008040201 // the bit for each high half of a byte
DATA constants<>+8(SB)/8, $0x0f0f0f0f0f0f0f0f
DATA constants<>+16(SB)/8, $0x8080808080808080
GLOBL constants<>(SB), RODATA|NOPTR, $24

#define LOAD_TABLES(offset, first, second) \
	VBROADCASTI128 offset(AX), first; \
	VBROADCASTI128 offset+16(AX), second

// Sets a bit of AX for each of the 32 bytes in Y0 that is in the set in Y4 and Y5. A shuffle gives 0 where the top bit is set.
#define MEMBERS \
	VPXOR Y14, Y0, Y1;   \
	VPSRLW $4, Y0, Y2;   \
	VPAND Y13, Y2, Y2;   \
	VPSHUFB Y2, Y12, Y2; \
	VPSHUFB Y0, Y4, Y0;  \
	VPSHUFB Y1, Y5, Y1;  \
	VPOR Y1, Y0, Y0;     \
	VPAND Y2, Y0, Y0;    \
	VPCMPEQB Y2, Y0, Y0; \
	VPMOVMSKB Y0, AX

// Takes the low halves of 32 bytes in Y0 and the high ones in Y1. Adds the buckets that they rule out to those in Y2.
#define MISSES(low, high) \
	VPSHUFB Y0, low, Y3;  \
	VPOR Y3, Y2, Y2;      \
	VPSHUFB Y1, high, Y3; \
	VPOR Y3, Y2, Y2

// Moves the bytes of Y2 down by one place, and brings in a zero.
#define STEP_BACK \
	VPERM2I128 $0x81, Y2, Y2, Y3; \
	VPALIGNR $1, Y2, Y3, Y2

// Sets a bit of AX for each place at which a bucket matches, as far as the 32 bytes in Y0 go.
#define SEQUENCES \
	VPSRLW $4, Y0, Y1;    \
	VPAND Y13, Y0, Y0;    \
	VPAND Y13, Y1, Y1;    \
	VPSHUFB Y0, Y10, Y2;  \
	VPSHUFB Y1, Y11, Y3;  \
	VPOR Y3, Y2, Y2;      \
	STEP_BACK;            \
	MISSES(Y8, Y9);       \
	STEP_BACK;            \
	MISSES(Y6, Y7);       \
	STEP_BACK;            \
	MISSES(Y4, Y5);       \
	VPCMPEQB Y12, Y2, Y2; \
	VPMOVMSKB Y2, AX;     \
	NOTL AX

// Loads into Y0 the last DX bytes, fewer than 32, which start at (SI)(DI*1). Sets CX to the number of bytes before
// them in Y0. It reads beyond the text, but never from a page that holds none of it.
#define LOAD_TAIL \
	LEAQ (SI)(DI*1), R8; \
	MOVQ R8, R9;         \
	ANDQ $4095, R9;      \
	MOVQ $32, CX;        \
	SUBQ DX, CX;         \
	XORL R10, R10;       \
	CMPQ R9, $4064;      \
	CMOVQLS R10, CX;     \
	SUBQ CX, R8;         \
	VMOVDQU (R8), Y0

// Keeps the DX bits of AX that follow its first CX.
#define TRIM_TAIL \
	SHRL CX, AX;  \
	MOVQ DX, CX;  \
	MOVL $-1, R8; \
	SHLL CX, R8;  \
	NOTL R8;      \
	ANDL R8, AX

// func findMembers(s *Set, text string) (start, end int, places uint32)
TEXT ·findMembers(SB), NOSPLIT, $0-44
	CMPB ·hasAVX2(SB), $0
	JEQ portable
	MOVQ s+0(FP), AX
	MOVQ text_base+8(FP), SI
	MOVQ text_len+16(FP), BX
	VPBROADCASTQ constants<>+0(SB), Y12
	VPBROADCASTQ constants<>+8(SB), Y13
	VPBROADCASTQ constants<>+16(SB), Y14
	LOAD_TABLES(0, Y4, Y5)
	XORL DI, DI

block:
	MOVQ BX, DX
	SUBQ DI, DX
	CMPQ DX, $32
	JLT tail
	VMOVDQU (SI)(DI*1), Y0
	MEMBERS
	ADDQ $32, DI
	TESTL AX, AX
	JZ block
	MOVQ DI, BX
	SUBQ $32, DI
	JMP done

tail:
	XORL AX, AX
	TESTQ DX, DX
	JZ done
	LOAD_TAIL
	MEMBERS
	TRIM_TAIL
	CMOVQEQ BX, DI

done:
	MOVQ DI, start+24(FP)
	MOVQ BX, end+32(FP)
	MOVL AX, places+40(FP)
	VZEROUPPER
	RET

portable:
	JMP ·findMembersPortable(SB)

// func findSequences(s *Sequences, text string) (start, end int, places uint32)
TEXT ·findSequences(SB), NOSPLIT, $0-44
	CMPB ·hasAVX2(SB), $0
	JEQ portable
	MOVQ s+0(FP), AX
	MOVQ Sequences_width(AX), R11
	MOVQ text_base+8(FP), SI
	MOVQ text_len+16(FP), BX
	VPBROADCASTQ constants<>+8(SB), Y13
	VPCMPEQB Y12, Y12, Y12
	LOAD_TABLES(0, Y4, Y5)
	LOAD_TABLES(32, Y6, Y7)
	LOAD_TABLES(64, Y8, Y9)
	LOAD_TABLES(96, Y10, Y11)
	XORL DI, DI

block:
	MOVQ BX, DX
	SUBQ DI, DX
	CMPQ DX, $32
	JLT tail
	VMOVDQU (SI)(DI*1), Y0
	SEQUENCES
	ADDQ $29, DI // the places for which all four bytes were there
	ANDL $0x1fffffff, AX
	JZ block
	MOVQ DI, BX
	SUBQ $29, DI
	JMP done

tail:
	XORL AX, AX
	CMPQ DX, R11
	CMOVQLT BX, DI
	JLT done
	LOAD_TAIL
	SEQUENCES
	SUBQ R11, DX
	INCQ DX
	TRIM_TAIL
	CMOVQEQ BX, DI

done:
	MOVQ DI, start+24(FP)
	MOVQ BX, end+32(FP)
	MOVL AX, places+40(FP)
	VZEROUPPER
	RET

portable:
	JMP ·findSequencesPortable(SB)

// func findEnds(needle, text string) (start, end int, places uint32)
TEXT ·findEnds(SB), NOSPLIT, $0-52
	CMPB ·hasAVX2(SB), $0
	JEQ portable
	MOVQ needle_base+0(FP), AX
	MOVQ needle_len+8(FP), R11
	MOVQ text_base+16(FP), SI
	MOVQ text_len+24(FP), BX
	DECQ R11
	VPBROADCASTB (AX), Y4
	VPBROADCASTB (AX)(R11*1), Y5
	LEAQ (SI)(R11*1), R12 // the text from the needle's last byte on
	SUBQ R11, BX          // the number of places
	XORL DI, DI

block:
	MOVQ BX, DX
	SUBQ DI, DX
	CMPQ DX, $32
	JLT tail
	VPCMPEQB (SI)(DI*1), Y4, Y0
	VPCMPEQB (R12)(DI*1), Y5, Y1
	VPAND Y0, Y1, Y0
	VPMOVMSKB Y0, AX
	ADDQ $32, DI
	TESTL AX, AX
	JZ block
	MOVQ DI, BX
	SUBQ $32, DI
	JMP done

tail:
	MOVQ text_len+24(FP), BX
	XORL AX, AX
	TESTQ DX, DX
	CMOVQEQ BX, DI
	JZ done
	LOAD_TAIL
	VPCMPEQB Y0, Y4, Y0
	VPMOVMSKB Y0, R11
	SHRL CX, R11
	MOVQ R12, SI
	LOAD_TAIL
	VPCMPEQB Y0, Y5, Y0
	VPMOVMSKB Y0, AX
	TRIM_TAIL
	ANDL R11, AX
	CMOVQEQ BX, DI

done:
	MOVQ DI, start+32(FP)
	MOVQ BX, end+40(FP)
	MOVL AX, places+48(FP)
	VZEROUPPER
	RET

portable:
	JMP ·findEndsPortable(SB)
