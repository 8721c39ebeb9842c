//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define BITS      AX // the next of the input
#define COUNT     BX // how many of those are known, in its lowest byte
#define ENTRY     DX
#define IN        SI // the first byte that is not counted in BITS
#define OUT       DI
#define LITERALS  R8
#define DISTANCES R9
#define IN_LIMIT  R10
#define OUT_LIMIT R11
#define OUT_START R12
#define LENGTH    R13
#define FROM      R14

// Brings COUNT to at least 56.
#define REFILL \
	SHLXQ   COUNT, (IN), CX; \
	ORQ     CX, BITS;        \
	MOVL    COUNT, CX;       \
	NOTL    CX;              \
	ANDL    $56, CX;         \
	SHRL    $3, CX;          \
	ADDQ    CX, IN;          \
	ORL     $56, COUNT

#define LOOK_UP(table) \
	MOVL BITS, ENTRY;               \
	ANDL $const_primaryMask, ENTRY; \
	MOVL (table)(ENTRY*4), ENTRY

#define LOOK_UP_REST(table) \
	MOVL BITS, CX;                 \
	SHRL $const_primaryBits, CX;   \
	ANDL $const_subtableMask, CX;  \
	SHRL $const_valueShift, ENTRY; \
	ADDL CX, ENTRY;                \
	MOVL (table)(ENTRY*4), ENTRY

#define CONSUME \
	SHRXQ ENTRY, BITS, BITS; \
	SUBL  ENTRY, COUNT

#define LITERAL \
	CONSUME;                       \
	SHRL $const_valueShift, ENTRY; \
	MOVB ENTRY, (OUT);             \
	INCQ OUT

// Takes a length or a distance. The flags, which are all clear, lie above the length of the code.
#define NUMBER(result) \
	BZHIQ ENTRY, BITS, result;            \
	CONSUME;                              \
	RORXL $const_codeBitsShift, ENTRY, CX; \
	SHRXQ CX, result, result;             \
	SHRL  $const_valueShift, ENTRY;       \
	ADDQ  ENTRY, result

#define COPY_CHUNK(offset) \
	MOVOU offset(FROM), X0; \
	MOVOU X0, offset(OUT)

// func decodeWithBMI2(d *Decoder) outcome
TEXT ·decodeWithBMI2(SB), NOSPLIT, $0-16
	MOVQ  d+0(FP), DX
	MOVQ  Decoder_literals(DX), LITERALS
	MOVQ  Decoder_distances(DX), DISTANCES
	MOVQ  Decoder_output(DX), OUT_START
	MOVQ  (Decoder_output+8)(DX), OUT
	ADDQ  OUT_START, OUT
	MOVQ  (Decoder_output+16)(DX), OUT_LIMIT
	LEAQ  -const_outputSlack(OUT_START)(OUT_LIMIT*1), OUT_LIMIT
	MOVQ  (Decoder_input+input_buffer)(DX), IN
	MOVQ  (Decoder_input+input_limit)(DX), IN_LIMIT
	LEAQ  8(IN)(IN_LIMIT*1), IN_LIMIT // IN is up to a word ahead
	MOVQ  (Decoder_input+input_position)(DX), ENTRY
	MOVQ  ENTRY, CX
	SHRQ  $3, CX
	ADDQ  CX, IN
	ANDL  $7, ENTRY
	XORL  BITS, BITS
	XORL  COUNT, COUNT
	REFILL
	CONSUME
	MOVQ  $const_limitReached, ret+8(FP)

symbol:
	CMPQ  IN, IN_LIMIT
	JHI   done
	CMPQ  OUT, OUT_LIMIT
	JHI   done
	REFILL
	LOOK_UP(LITERALS)
	TESTL $const_literalFlag, ENTRY
	JEQ   notLiteral
	LITERAL
	LOOK_UP(LITERALS)
	TESTL $const_literalFlag, ENTRY
	JEQ   refill
	LITERAL
	LOOK_UP(LITERALS)
	TESTL $const_literalFlag, ENTRY
	JEQ   refill

literal:
	LITERAL
	JMP symbol

refill:
	REFILL

notLiteral:
	TESTL $(const_subtableFlag|const_stopFlag), ENTRY
	JNE   rareSymbol

match:
	NUMBER(LENGTH)
	LOOK_UP(DISTANCES)
	TESTL $(const_subtableFlag|const_stopFlag), ENTRY
	JNE   rareDistance

distance:
	NUMBER(FROM)
	MOVQ FROM, CX
	NEGQ FROM
	ADDQ OUT, FROM
	CMPQ FROM, OUT_START
	JLO  invalid
	ADDQ OUT, LENGTH // which is now the end of the match
	CMPQ CX, $const_chunkBytes
	JLO  near

chunks:
	COPY_CHUNK(0)
	COPY_CHUNK(16)
	ADDQ $32, FROM
	ADDQ $32, OUT
	CMPQ OUT, LENGTH
	JLO  chunks
	MOVQ LENGTH, OUT
	JMP  symbol

near:
	// Each copy doubles what repeats.
	COPY_CHUNK(0)
	ADDQ CX, OUT
	ADDQ CX, CX
	CMPQ CX, $const_chunkBytes
	JLO  near
	JMP  chunks

rareDistance:
	TESTL $const_stopFlag, ENTRY
	JNE   invalid
	LOOK_UP_REST(DISTANCES)
	TESTL $const_stopFlag, ENTRY
	JEQ   distance
	JMP   invalid

rareSymbol:
	TESTL $const_stopFlag, ENTRY
	JNE   stop
	LOOK_UP_REST(LITERALS)
	TESTL $const_literalFlag, ENTRY
	JNE   literal
	JMP   notLiteral

stop:
	CONSUME
	SHRL $const_valueShift, ENTRY
	MOVQ $const_blockEnded, ret+8(FP)
	CMPL ENTRY, $const_endSymbol
	JEQ  done

invalid:
	MOVQ $const_invalidSymbol, ret+8(FP)

done:
	MOVQ    d+0(FP), DX
	SUBQ    OUT_START, OUT
	MOVQ    OUT, (Decoder_output+8)(DX)
	SUBQ    (Decoder_input+input_buffer)(DX), IN
	SHLQ    $3, IN
	MOVBLZX COUNT, COUNT
	SUBQ    COUNT, IN
	MOVQ    IN, (Decoder_input+input_position)(DX)
	RET
