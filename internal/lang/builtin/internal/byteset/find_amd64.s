//go:build !purego

#include "textflag.h"

DATA constants<>+0(SB)/8, $0x8040201008040201 // the bit for each high half of a byte
DATA constants<>+8(SB)/8, $0x0f0f0f0f0f0f0f0f
DATA constants<>+16(SB)/8, $0x8080808080808080
GLOBL constants<>(SB), RODATA|NOPTR, $24

#define LOAD_CONSTANTS \
	VPBROADCASTQ constants<>+0(SB), Y12; \
	VPBROADCASTQ constants<>+8(SB), Y13; \
	VPBROADCASTQ constants<>+16(SB), Y14

#define LOAD_SET(offset, low, high) \
	VBROADCASTI128 offset(AX), low; \
	VBROADCASTI128 offset+16(AX), high

// Takes 32 bytes in Y0. Puts them in Y1 with their top bits flipped, and in Y2 the bit that stands for each.
#define PREPARE \
	VPXOR Y14, Y0, Y1; \
	VPSRLW $4, Y0, Y2; \
	VPAND Y13, Y2, Y2; \
	VPSHUFB Y2, Y12, Y2

// Sets a bit of result for each of the prepared bytes that is in a set. A shuffle gives 0 where the top bit is set.
#define MEMBERS(low, high, result) \
	VPSHUFB Y0, low, Y3;   \
	VPSHUFB Y1, high, Y15; \
	VPOR Y15, Y3, Y3;      \
	VPAND Y2, Y3, Y3;      \
	VPCMPEQB Y2, Y3, Y3;   \
	VPMOVMSKB Y3, result

// Sets a bit of AX for each place at which the four sets match, as far as the prepared bytes go.
#define SEQUENCES \
	MEMBERS(Y10, Y11, AX);        \
	MEMBERS(Y8, Y9, R8);          \
	SHRL $1, AX;                  \
	ORL $0x80000000, AX;          \
	ANDL R8, AX;                  \
	MEMBERS(Y6, Y7, R8);          \
	SHRL $1, AX;                  \
	ORL $0x80000000, AX;          \
	ANDL R8, AX;                  \
	MEMBERS(Y4, Y5, R8);          \
	SHRL $1, AX;                  \
	ORL $0x80000000, AX;          \
	ANDL R8, AX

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
	LOAD_CONSTANTS
	LOAD_SET(0, Y4, Y5)
	XORL DI, DI

block:
	MOVQ BX, DX
	SUBQ DI, DX
	CMPQ DX, $32
	JLT tail
	VMOVDQU (SI)(DI*1), Y0
	PREPARE
	MEMBERS(Y4, Y5, AX)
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
	PREPARE
	MEMBERS(Y4, Y5, AX)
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

// func findSequences(sets *[4]Set, width int, text string) (start, end int, places uint32)
TEXT ·findSequences(SB), NOSPLIT, $0-52
	CMPB ·hasAVX2(SB), $0
	JEQ portable
	MOVQ sets+0(FP), AX
	MOVQ text_base+16(FP), SI
	MOVQ text_len+24(FP), BX
	LOAD_CONSTANTS
	LOAD_SET(0, Y4, Y5)
	LOAD_SET(32, Y6, Y7)
	LOAD_SET(64, Y8, Y9)
	LOAD_SET(96, Y10, Y11)
	XORL DI, DI

block:
	MOVQ BX, DX
	SUBQ DI, DX
	CMPQ DX, $32
	JLT tail
	VMOVDQU (SI)(DI*1), Y0
	PREPARE
	SEQUENCES
	ADDQ $29, DI // the places for which all four bytes were there
	ANDL $0x1fffffff, AX
	JZ block
	MOVQ DI, BX
	SUBQ $29, DI
	JMP done

tail:
	XORL AX, AX
	CMPQ DX, width+8(FP)
	CMOVQLT BX, DI
	JLT done
	LOAD_TAIL
	PREPARE
	SEQUENCES
	SUBQ width+8(FP), DX
	INCQ DX
	TRIM_TAIL
	CMOVQEQ BX, DI

done:
	MOVQ DI, start+32(FP)
	MOVQ BX, end+40(FP)
	MOVL AX, places+48(FP)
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
