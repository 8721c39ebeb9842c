//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// LOAD_SIGN puts the sign, which is in R15, in each word of Y14, and clears Y13.
#define LOAD_SIGN \
	VMOVQ        R15, X14; \
	VPBROADCASTQ X14, Y14; \
	VPXOR        Y13, Y13, Y13

// UNPACK_FOUR cuts four values from the loads at two addresses, and stores them.
#define UNPACK_FOUR(low, high, shuffle, shift, to) \
	VMOVDQU     low, X0;          \
	VINSERTI128 $1, high, Y0, Y0; \
	VPSHUFB     shuffle, Y0, Y0;  \
	VPSLLVQ     shift, Y0, Y0;    \
	VPSRLVQ     Y12, Y0, Y0;      \
	VPAND       Y14, Y0, Y1;      \
	VPSRLVQ     Y14, Y0, Y0;      \
	VPSUBQ      Y1, Y13, Y1;      \
	VPXOR       Y1, Y0, Y0;       \
	VMOVDQU     Y0, to

// LOAD_UNPACKER prepares UNPACK_EIGHT from the unpacker at BX.
#define LOAD_UNPACKER \
	VMOVDQU      unpacker_shuffles(BX), Y8;       \
	VMOVDQU      unpacker_shuffles+32(BX), Y9;    \
	VMOVDQU      unpacker_leftShifts(BX), Y10;    \
	VMOVDQU      unpacker_leftShifts+32(BX), Y11; \
	VPBROADCASTQ unpacker_rightShift(BX), Y12;    \
	MOVQ         unpacker_pairOffsets+8(BX), R8;  \
	MOVQ         unpacker_pairOffsets+16(BX), R9; \
	MOVQ         unpacker_pairOffsets+24(BX), R10

// UNPACK_EIGHT unpacks from AX to DX, and moves both on.
#define UNPACK_EIGHT \
	UNPACK_FOUR((AX), (AX)(R8*1), Y8, Y10, (DX));          \
	UNPACK_FOUR((AX)(R9*1), (AX)(R10*1), Y9, Y11, 32(DX)); \
	ADDQ unpacker_width(BX), AX;                           \
	ADDQ $64, DX

// func unpackAVX2(dst []int64, src []byte, u *unpacker, sign sign)
TEXT ·unpackAVX2(SB), NOSPLIT, $0-64
	MOVQ  dst_base+0(FP), DX
	MOVQ  dst_len+8(FP), CX
	MOVQ  src_base+24(FP), AX
	MOVQ  u+48(FP), BX
	MOVQ  sign+56(FP), R15
	TESTQ CX, CX
	JEQ   done
	LOAD_SIGN
	LOAD_UNPACKER

eight:
	UNPACK_EIGHT
	SUBQ $8, CX
	JGT  eight
	VZEROUPPER

done:
	RET

// UNZIGZAG decodes a register by a sign. It changes BX.
#define UNZIGZAG(value, sign) \
	MOVQ  value, BX;          \
	ANDQ  sign, BX;           \
	NEGQ  BX;                 \
	SHRXQ sign, value, value; \
	XORQ  BX, value

// SHORT_VARINT reads a varint at AX, and moves AX past it. It goes to done if that has over eight bytes. It changes BX and R10.
#define SHORT_VARINT(value) \
	MOVQ   (AX), value;              \
	MOVQ   $0x8080808080808080, R10; \
	ANDNQ  R10, value, BX;           \
	JEQ    done;                     \
	TZCNTQ BX, BX;                   \
	BZHIQ  BX, value, value;         \
	NOTQ   R10;                      \
	PEXTQ  R10, value, value;        \
	SHRQ   $3, BX;                   \
	LEAQ   1(AX)(BX*1), AX

// func decodeCommonRuns(dst []int64, wanted int, src []byte, all *[32]unpacker, sign sign) (values, bytes int)
//
// SI and DI are the next run and the next value, and R12 and R13 their limits. CX is the run's length.
TEXT ·decodeCommonRuns(SB), NOSPLIT, $0-88
	MOVQ dst_base+0(FP), DI
	MOVQ wanted+24(FP), R13
	LEAQ (DI)(R13*8), R13
	MOVQ src_base+32(FP), SI
	MOVQ src_len+40(FP), R12
	ADDQ SI, R12
	MOVQ all+56(FP), R14
	MOVQ sign+64(FP), R15
	LOAD_SIGN

run:
	CMPQ    DI, R13
	JCC     done
	MOVBLZX (SI), AX // at the end of src this is in the slack, and the run is found to be cut off
	CMPL    AX, $0x40
	JCC     longRun

	// A short repeat. R8 is the size of its value, less one.
	MOVL   AX, R8
	SHRL   $3, R8
	LEAQ   2(SI)(R8*1), R11
	CMPQ   R11, R12
	JHI    done
	MOVQ   1(SI), DX
	BSWAPQ DX
	XORL   $7, R8
	SHLL   $3, R8
	SHRXQ  R8, DX, DX
	UNZIGZAG(DX, R15)
	VMOVQ        DX, X0
	VPBROADCASTQ X0, Y0
	VMOVDQU      Y0, (DI)
	VMOVDQU      Y0, 32(DI)
	VMOVDQU      X0, 64(DI)
	ANDL         $7, AX
	LEAQ         (const_minRepeat*8)(DI)(AX*8), DI
	MOVQ         R11, SI
	JMP          run

longRun:
	MOVBLZX 1(SI), CX
	MOVL    AX, DX
	ANDL    $1, DX
	SHLL    $8, DX
	LEAL    1(CX)(DX*1), CX
	CMPL    AX, $0x80
	JCC     notDirect

	// A direct run. R11 is its end.
	ANDL  $0x3e, AX
	SHLL  $7, AX // twice the code, to an offset among the unpackers
	LEAQ  (R14)(AX*1), BX
	MOVQ  unpacker_width(BX), R11
	IMULQ CX, R11
	ADDQ  $7, R11
	SHRQ  $3, R11
	LEAQ  const_headerSize(SI), AX
	ADDQ  AX, R11
	CMPQ  R11, R12
	JHI   done
	MOVQ  DI, DX
	LEAQ  (DI)(CX*8), DI
	MOVQ  R11, SI
	LOAD_UNPACKER

eight:
	UNPACK_EIGHT
	CMPQ DX, DI
	JCS  eight
	JMP  run

notDirect:
	ANDL $0xfe, AX
	CMPL AX, $0xc0
	JNE  done

	// A delta with one step. R8 is the first value, and R9 the step.
	LEAQ const_headerSize(SI), AX
	SHORT_VARINT(R8)
	SHORT_VARINT(R9)
	CMPQ AX, R12
	JHI  done
	MOVQ AX, SI
	UNZIGZAG(R8, R15)
	MOVL $1, R10
	UNZIGZAG(R9, R10)
	VMOVQ        R8, X0
	ADDQ         R9, R8
	VPINSRQ      $1, R8, X0, X0
	ADDQ         R9, R9
	VMOVQ        R9, X2
	VPBROADCASTQ X2, Y2
	VPADDQ       X2, X0, X1
	VINSERTI128  $1, X1, Y0, Y0 // the first four values
	VPADDQ       Y2, Y2, Y2
	VPADDQ       Y2, Y0, Y1     // the next four
	VPADDQ       Y2, Y2, Y2     // eight steps
	MOVQ         DI, DX
	LEAQ         (DI)(CX*8), DI

sequence:
	VMOVDQU Y0, (DX)
	VMOVDQU Y1, 32(DX)
	VPADDQ  Y2, Y0, Y0
	VPADDQ  Y2, Y1, Y1
	ADDQ    $64, DX
	CMPQ    DX, DI
	JCS     sequence
	JMP     run

done:
	VZEROUPPER
	SUBQ dst_base+0(FP), DI
	SHRQ $3, DI
	MOVQ DI, values+72(FP)
	SUBQ src_base+32(FP), SI
	MOVQ SI, bytes+80(FP)
	RET

// VARINT decodes the varint that starts R9 bytes into the block at SI and ends at the lowest bit of R8, to an address.
// It drops that bit. Once there is none, it reads no further than the slack and stores nonsense.
#define VARINT(to) \
	MOVQ    (SI)(R9*1), AX; \
	TZCNTQ  R8, R9;         \
	BLSRQ   R8, R8;         \
	INCQ    R9;             \
	ANDNQ   R10, AX, BX;    \
	BLSMSKQ BX, BX;         \
	ANDQ    BX, AX;         \
	PEXTQ   R11, AX, AX;    \
	SHRQ    $1, AX;         \
	SBBQ    BX, BX;         \
	XORQ    BX, AX;         \
	MOVQ    AX, to

// func decodeVarintBlocks(dst []int64, src []byte) (values, bytes int)
//
// SI and DI are the next varint and the next value. R12 and R13 are the last places at which a block may start.
TEXT ·decodeVarintBlocks(SB), NOSPLIT, $0-64
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), R13
	LEAQ -512(DI)(R13*8), R13
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), R12
	LEAQ -64(SI)(R12*1), R12
	MOVQ $0x8080808080808080, R10
	MOVQ $0x7f7f7f7f7f7f7f7f, R11

block:
	CMPQ SI, R12
	JGT  done
	CMPQ DI, R13
	JGT  done

	// R8 gets a bit for each byte that another follows in its varint. Eight in a row are too many.
	VMOVDQU   (SI), Y0
	VMOVDQU   32(SI), Y1
	VPMOVMSKB Y0, R8
	VPMOVMSKB Y1, AX
	SHLQ      $32, AX
	ORQ       AX, R8
	MOVQ      R8, AX
	SHRQ      $1, AX
	ANDQ      R8, AX
	MOVQ      AX, BX
	SHRQ      $2, BX
	ANDQ      BX, AX
	MOVQ      AX, BX
	SHRQ      $4, BX
	TESTQ     BX, AX
	JNE       done

	NOTQ    R8
	BSRQ    R8, R14 // the last byte that ends a varint
	POPCNTQ R8, CX
	MOVQ    DI, DX
	LEAQ    (DI)(CX*8), DI
	XORL    R9, R9

eight:
	VARINT(0(DX))
	VARINT(8(DX))
	VARINT(16(DX))
	VARINT(24(DX))
	VARINT(32(DX))
	VARINT(40(DX))
	VARINT(48(DX))
	VARINT(56(DX))
	ADDQ $64, DX
	CMPQ DX, DI
	JCS  eight
	LEAQ 1(SI)(R14*1), SI
	JMP  block

done:
	VZEROUPPER
	SUBQ dst_base+0(FP), DI
	SHRQ $3, DI
	MOVQ DI, values+48(FP)
	SUBQ src_base+24(FP), SI
	MOVQ SI, bytes+56(FP)
	RET
