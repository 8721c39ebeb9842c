//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// A tag's low two bits are its kind: 0 a literal, and 1, 2 and 3 a copy with an offset of one, two and four bytes.

DATA constants<>+0(SB)/8, $0x0706050403020100 // each byte's place
DATA constants<>+8(SB)/8, $0x0f0e0d0c0b0a0908
DATA constants<>+16(SB)/8, $0x000000000010100f // by kind, the longest element of the quick path
DATA constants<>+24(SB)/8, $0
GLOBL constants<>(SB), RODATA|NOPTR, $32

#define BYTES(value, x, y) MOVL $value, AX; VMOVD AX, x; VPBROADCASTB x, y

#define OUT       DI  // where the next element goes
#define OUT_START R8
#define OUT_LIMIT R9
#define IN        SI  // the start of the block
#define IN_LIMIT  R10
#define END       R11 // the block's size, and then its end as an AT
#define AT        CX  // one past the element's tag, which is where a literal's bytes lie
#define BLOCK     BX  // the block's description, and then that less IN+1, so that AT indexes it
#define OFFSETS   R15 // the same for its entries of two bytes

#define LOAD_BUFFERS \
	MOVQ dst_base+0(FP), OUT_START;                       \
	MOVQ dst_len+8(FP), OUT_LIMIT;                        \
	LEAQ -const_Margin(OUT_START)(OUT_LIMIT*1), OUT_LIMIT; \
	MOVQ d+48(FP), OUT;                                   \
	ADDQ OUT_START, OUT;                                  \
	MOVQ src_base+24(FP), IN;                             \
	MOVQ src_len+32(FP), IN_LIMIT;                        \
	LEAQ -const_Margin(IN)(IN_LIMIT*1), IN_LIMIT

// QUICK moves the element at AT, be it a literal or a copy, without asking which.
#define QUICK \
	MOVBLZX block_length(BLOCK)(AT*1), AX;   \
	TESTL AX, AX;                            \
	JZ careful;                              \
	MOVWLZX block_offset(OFFSETS)(AT*2), DX; \
	NEGQ DX;                                 \
	LEAQ (OUT)(DX*1), DX;                    \
	CMOVQEQ AT, DX;                          \
	VMOVDQU (DX), X0;                        \
	VMOVDQU X0, (OUT);                       \
	ADDQ AX, OUT

// func decodeBlocks(dst, src []byte, d, s int, scratch *block, cycles *[16][64]uint8) (newD, newS int)
TEXT ·decodeBlocks(SB), NOSPLIT, $0-96
	LOAD_BUFFERS
	MOVQ s+56(FP), AT
	LEAQ 1(IN)(AT*1), AT
	BYTES(1, X8, Y8)
	BYTES(3, X9, Y9)
	BYTES(7, X10, Y10)
	BYTES(63, X11, Y11)
	VPXOR Y12, Y12, Y12
	VBROADCASTI128 constants<>+16(SB), Y13
	BYTES(0x70, X0, Y0)
	VBROADCASTI128 constants<>+0(SB), Y14
	VPADDB Y0, Y14, Y14 // adding 16 or more to one of these sets the bit that makes a shuffle yield 0
	BYTES(0x80, X7, Y7)

nextBlock:
	LEAQ -1(AT), IN
	MOVQ IN_LIMIT, END
	SUBQ IN, END
	JLE done
	CMPQ OUT, OUT_LIMIT
	JGE done
	CMPB (IN), $0xec // a long literal is not worth a block
	JLS  notLong
	TESTB $3, (IN)
	JZ done

notLong:
	MOVL $const_blockSize, AX
	CMPQ END, AX
	CMOVQGT AX, END
	MOVQ scratch+64(FP), BLOCK
	MOVQ OUT, DX
	SUBQ OUT_START, DX
	SHRQ $8, DX
	MOVL $256, AX
	CMPQ DX, AX
	CMOVQGT AX, DX
	DECL DX
	JS done
	VMOVD DX, X15
	VPBROADCASTB X15, Y15 // an offset whose high byte is at most this stays within the output
	LEAQ 32(END), DX
	XORL AX, AX

	// Describe 32 places at a time, and some past the block, where the second element of a pair may lie.
describe:
	VMOVDQU (IN)(AX*1), Y0
	VPAND Y9, Y0, Y1                  // Y1: kind
	VPSRLW $2, Y0, Y2
	VPAND Y11, Y2, Y2                 // the tag's upper six bits
	VPCMPEQB Y8, Y1, Y3               // Y3: it is of kind 1
	VPSRLW $5, Y0, Y0
	VPAND Y10, Y0, Y0
	VMOVDQU 2(IN)(AX*1), Y4
	VPBLENDVB Y3, Y0, Y4, Y4          // Y4: the offset's high byte
	VPAND Y10, Y2, Y0
	VPADDB Y9, Y0, Y0
	VPBLENDVB Y3, Y0, Y2, Y2
	VPADDB Y8, Y2, Y2                 // Y2: length
	VPCMPEQB Y12, Y1, Y3              // Y3: it is a literal
	VPBLENDVB Y3, Y2, Y1, Y0
	VPADDB Y8, Y0, Y0
	VMOVDQU Y0, block_size(BLOCK)(AX*1)
	VPANDN 1(IN)(AX*1), Y3, Y5        // Y5: the offset's low byte
	VPANDN Y4, Y3, Y4
	VPSUBUSB Y5, Y2, Y0
	VPCMPEQB Y12, Y0, Y0
	VPOR Y3, Y0, Y0
	VPCMPEQB Y12, Y4, Y6
	VPANDN Y6, Y0, Y0                 // it is a copy that overlaps its source,
	VPSHUFB Y1, Y13, Y6
	VPSUBUSB Y6, Y2, Y6               // or it is too long,
	VPSUBUSB Y15, Y4, Y1              // or it may start before the output does
	VPOR Y6, Y0, Y0
	VPOR Y1, Y0, Y0
	VPCMPEQB Y12, Y0, Y0
	VPAND Y2, Y0, Y2
	VMOVDQU Y2, block_length(BLOCK)(AX*1)
	VPUNPCKLBW Y4, Y5, Y0
	VPUNPCKHBW Y4, Y5, Y1
	VINSERTI128 $1, X1, Y0, Y2
	VPERM2I128 $0x31, Y1, Y0, Y3
	VMOVDQU Y2, block_offset(BLOCK)(AX*2)
	VMOVDQU Y3, (block_offset+32)(BLOCK)(AX*2)
	ADDQ $32, AX
	CMPQ AX, DX
	JL describe
	XORL AX, AX

	// A quick element takes at most 16 bytes, so the next one's size is among the same 16 sizes or the following.
pair:
	VMOVDQU block_size(BLOCK)(AX*1), Y0
	VMOVDQU (block_size+16)(BLOCK)(AX*1), Y1
	VPADDB Y14, Y0, Y2
	VPSHUFB Y2, Y0, Y3
	VPXOR Y7, Y2, Y2
	VPSHUFB Y2, Y1, Y1
	VPOR Y3, Y1, Y1
	VPADDB Y1, Y0, Y0
	VMOVDQU Y0, block_pairSize(BLOCK)(AX*1)
	ADDQ $32, AX
	CMPQ AX, END
	JL pair
	SUBQ AT, BLOCK
	MOVQ BLOCK, OFFSETS
	SUBQ AT, OFFSETS
	ADDQ AT, END

	PCALIGN $64
twoElements:
	MOVBLZX block_pairSize(BLOCK)(AT*1), R14
	ADDQ AT, R14
	QUICK
	MOVBLZX block_size(BLOCK)(AT*1), AX
	ADDQ AX, AT
	QUICK
	MOVQ R14, AT

advanced:
	CMPQ OUT, OUT_LIMIT
	JGE done
	CMPQ AT, END
	JL twoElements
	JMP nextBlock

	// An element of up to 64 bytes that is not for QUICK.
careful:
	MOVBLZX -1(AT), R13
	MOVL R13, AX
	SHRL $2, AX
	MOVWLZX block_offset(OFFSETS)(AT*2), DX
	ANDL $3, R13
	JZ literal
	CMPL R13, $2
	JLE copy
	MOVL (AT), DX
	INCL R13 // now, as for the other kinds, the size of the offset

copy:
	MOVL AX, R12
	ANDL $7, R12
	ADDL $3, R12
	CMPL R13, $1
	CMOVLEQ R12, AX // the length less one
	TESTL DX, DX
	JZ done
	MOVQ OUT, R12
	SUBQ DX, R12
	CMPQ R12, OUT_START
	JL done
	LEAQ 1(AT)(R13*1), AT
	CMPL DX, $16
	JGE apart
	SHLL $6, DX
	ADDQ cycles+72(FP), DX
	VBROADCASTI128 (R12), Y0
	VPSHUFB (DX), Y0, Y1
	VPSHUFB 32(DX), Y0, Y0
	VMOVDQU Y1, (OUT)
	VMOVDQU Y0, 32(OUT)
	LEAQ 1(OUT)(AX*1), OUT
	JMP advanced

literal:
	CMPL AX, $60
	JGE done
	MOVQ AT, R12
	LEAQ 2(AT)(AX*1), AT

apart:
	VMOVDQU (R12), X0
	VMOVDQU X0, (OUT)
	VMOVDQU 16(R12), X0
	VMOVDQU X0, 16(OUT)
	VMOVDQU 32(R12), X0
	VMOVDQU X0, 32(OUT)
	VMOVDQU 48(R12), X0
	VMOVDQU X0, 48(OUT)
	LEAQ 1(OUT)(AX*1), OUT
	JMP advanced

done:
	VZEROUPPER
	SUBQ OUT_START, OUT
	MOVQ OUT, newD+80(FP)
	DECQ AT
	SUBQ src_base+24(FP), AT
	MOVQ AT, newS+88(FP)
	RET

// func decodeWords(dst, src []byte, d, s int, forms *[16]wordForm) (newD, newS int)
TEXT ·decodeWords(SB), NOSPLIT, $0-88
	LOAD_BUFFERS
	ADDQ s+56(FP), IN
	MOVQ forms+64(FP), BX
	MOVQ -8(OUT), R13 // the last word
	MOVQ $const_nextWordMask, R14
	MOVQ $const_sizesOfForms, R15

	PCALIGN $32
record:
	MOVQ (IN), AX
	MOVQ AX, DX
	ANDQ R14, DX
	CMPQ DX, $const_nextWord
	JNE anyForm
	MOVB 1(IN), R13
	MOVQ R13, (OUT)
	ADDQ $4, IN
	ADDQ $8, OUT
	JMP advanced

anyForm:
	MOVBLZX 2(IN), R11 // the tags of the copies
	MOVBLZX 4(IN), R12
	MOVL R11, CX
	MOVL R12, DX
	ANDL $3, CX
	ANDL $3, DX
	LEAL (CX)(DX*4), CX
	SHLL $2, CX        // four times the form's number
	MOVQ AX, DX
	ANDQ wordForm_mask(BX)(CX*8), DX
	CMPQ DX, wordForm_bits(BX)(CX*8)
	JNE done
	SHRL $24, AX       // the first copy's offset
	CMPL AX, $8
	JL done
	MOVQ OUT, DX
	SUBQ AX, DX
	CMPQ DX, OUT_START
	JL done
	MOVQ (DX), R13
	MOVB 1(IN), R13
	MOVQ R13, (OUT)
	VMOVQ R13, X0
	VPBROADCASTQ X0, Y0
	VMOVDQU Y0, 8(OUT)
	VMOVDQU Y0, 40(OUT)
	SHRXQ CX, R15, DX
	ANDL $15, DX
	ADDQ DX, IN
	ANDQ wordForm_counted(BX)(CX*8), R12
	ORL R12, R11       // only one tag has any of the upper three bits, which count words
	SHRL $5, R11
	ADDQ wordForm_words(BX)(CX*8), R11
	LEAQ (OUT)(R11*8), OUT

advanced:
	CMPQ OUT, OUT_LIMIT
	JGE done
	CMPQ IN, IN_LIMIT
	JL record

done:
	VZEROUPPER
	SUBQ OUT_START, OUT
	MOVQ OUT, newD+72(FP)
	SUBQ src_base+24(FP), IN
	MOVQ IN, newS+80(FP)
	RET
