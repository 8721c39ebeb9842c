//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define AT      AX  // the offset of the next byte
#define CLOSER  BX  // the bracket that ends the open value, or 0 if there is none
#define LENGTH  CX
#define CHAR    DX
#define TEXTPTR SI
#define ENTRY   DI  // that is being filled
#define PLACES  R8  // of the quotes and backslashes that are still ahead
#define NODES   R9  // how many there are, with ENTRY
#define OPEN    R10 // the node of the innermost object or array
#define DEPTH   R11
#define ENTRIES R12
#define CLASSES R13

// Takes the next byte that is no space into CHAR.
#define NEXT(again) \
again:                                           \
	CMPQ    AT, LENGTH;                          \
	JAE     fail;                                \
	MOVBLZX (TEXTPTR)(AT*1), CHAR;               \
	INCQ    AT;                                  \
	TESTB   $const_spaceClass, (CLASSES)(CHAR*1); \
	JNE     again

// Clears the next entry. Its kind and its escapes lie in one word with its end.
#define NEW_ENTRY \
	CMPQ NODES, entries_cap+56(FP); \
	JAE  fail;                      \
	ADDQ $entry__size, ENTRY;       \
	INCQ NODES;                     \
	MOVQ $0, entry_key(ENTRY);      \
	MOVQ NODES, entry_end(ENTRY)

// Notes in a span the string that has just been opened. At a backslash it leaves for ESCAPE, which comes back to again.
#define STRING(span, again, escape) \
	MOVL AT, span(ENTRY);         \
again:                            \
	MOVL 4(PLACES), AT;           \
	CMPQ AT, LENGTH;              \
	JAE  fail;                    \
	CMPB (TEXTPTR)(AT*1), $0x22;  \
	JNE  escape;                  \
	MOVL AT, (span+4)(ENTRY);     \
	INCQ AT;                      \
	ADDQ $8, PLACES

#define HEX_DIGIT(offset) \
	MOVBLZX offset(TEXTPTR)(AT*1), CHAR;        \
	TESTB   $const_hexClass, (CLASSES)(CHAR*1); \
	JEQ     fail

// An escaped quote or backslash has a place of its own, which is passed over.
#define ESCAPE(escapes, again, letter) \
	MOVB    $const_jsonEscapes, escapes(ENTRY);    \
	ADDQ    $4, PLACES;                            \
	INCQ    AT;                                    \
	CMPQ    AT, LENGTH;                            \
	JAE     fail;                                  \
	CMPL    AT, 4(PLACES);                         \
	JNE     letter;                                \
	ADDQ    $4, PLACES;                            \
	JMP     again;                                 \
letter:                                            \
	MOVBLZX (TEXTPTR)(AT*1), CHAR;                 \
	TESTB   $const_escapeClass, (CLASSES)(CHAR*1); \
	JNE     again;                                 \
	CMPB    CHAR, $'u';                            \
	JNE     fail;                                  \
	HEX_DIGIT(1);                                  \
	HEX_DIGIT(2);                                  \
	HEX_DIGIT(3);                                  \
	HEX_DIGIT(4);                                  \
	JMP     again

// Passes over 1 to 31 digits, with no branch on their number. What it takes from past the end makes a later test fail.
#define DIGITS \
	CMPQ      AT, LENGTH;              \
	JAE       fail;                    \
	VPADDB    (TEXTPTR)(AT*1), Y0, Y2; \
	VPCMPGTB  Y2, Y1, Y2;              \
	VPMOVMSKB Y2, CHAR;                \
	TZCNTL    CHAR, CHAR;              \
	ADDQ      CHAR, AT;                \
	TESTL     $31, CHAR;               \
	JEQ       fail

// Adding the first moves the digits to the top of the signed bytes. All other bytes are then less than the second.
DATA digitBounds<>+0(SB)/1, $(0x7f-'9')
DATA digitBounds<>+1(SB)/1, $(0x7f-9)
GLOBL digitBounds<>(SB), RODATA|NOPTR, $2

// func parseUsual(text []byte, at int, places *int32, entries []entry, classes *[256]uint8) (end, length int)
TEXT ·parseUsual(SB), NOSPLIT, $0-88
	MOVQ         text_base+0(FP), TEXTPTR
	MOVQ         text_len+8(FP), LENGTH
	MOVQ         at+24(FP), AT
	MOVQ         places+32(FP), PLACES
	MOVQ         entries_base+40(FP), ENTRIES
	MOVQ         entries_len+48(FP), NODES
	IMUL3Q       $entry__size, NODES, ENTRY
	LEAQ         -entry__size(ENTRIES)(ENTRY*1), ENTRY
	MOVQ         classes+64(FP), CLASSES
	VPBROADCASTB digitBounds<>+0(SB), Y0
	VPBROADCASTB digitBounds<>+1(SB), Y1
	XORL         CLOSER, CLOSER
	XORL         OPEN, OPEN
	XORL         DEPTH, DEPTH

element:
	NEW_ENTRY
	JMP value

member:
	NEXT(beforeKey)

key:
	CMPB CHAR, $0x22
	JNE  fail
	NEW_ENTRY
	STRING(entry_key, inKey, keyEscape)
	NEXT(beforeColon)
	CMPB CHAR, $':'
	JNE  fail

value:
	NEXT(beforeValue)

started:
	CMPB CHAR, $0x22
	JNE  notString
	MOVB $const_String, entry_kind(ENTRY)
	STRING(entry_text, inText, textEscape)

afterValue:
	TESTL CLOSER, CLOSER
	JEQ   done
	NEXT(beforeComma)
	CMPB  CHAR, $','
	JNE   close
	CMPB  CLOSER, $'}'
	JEQ   member
	JMP   element

close:
	CMPB   CHAR, CLOSER
	JNE    fail
	IMUL3Q $entry__size, OPEN, CHAR
	MOVL   entry_end(ENTRIES)(CHAR*1), OPEN
	MOVL   NODES, entry_end(ENTRIES)(CHAR*1)
	MOVL   (entry_text+4)(ENTRIES)(CHAR*1), CLOSER
	MOVL   AT, (entry_text+4)(ENTRIES)(CHAR*1)
	DECQ   DEPTH
	JMP    afterValue

notString:
	CMPB CHAR, $'9'
	JHI  notNumber
	DECQ AT
	MOVL AT, entry_text(ENTRY)
	MOVB $const_Integer, entry_kind(ENTRY)
	CMPB CHAR, $'-'
	JNE  whole
	INCQ AT

whole:
	// No digit may follow a leading zero.
	MOVWLZX (TEXTPTR)(AT*1), CHAR
	ROLW    $8, CHAR
	SUBL    $('0'<<8+'0'), CHAR
	CMPL    CHAR, $9
	JLS     fail
	DIGITS
	CMPB    (TEXTPTR)(AT*1), $'.'
	JNE     exponent
	MOVB    $const_Float, entry_kind(ENTRY)
	INCQ    AT
	DIGITS

exponent:
	MOVBLZX (TEXTPTR)(AT*1), CHAR
	ORL     $0x20, CHAR
	CMPB    CHAR, $'e'
	JEQ     sign

endWord:
	MOVL AT, (entry_text+4)(ENTRY)
	JMP  afterValue

sign:
	MOVB $const_Float, entry_kind(ENTRY)
	INCQ AT
	CMPB (TEXTPTR)(AT*1), $'+'
	JEQ  signed
	CMPB (TEXTPTR)(AT*1), $'-'
	JNE  power

signed:
	INCQ AT

power:
	DIGITS
	JMP endWord

notNumber:
	CMPB CHAR, $'{'
	JEQ  open
	CMPB CHAR, $'['
	JEQ  open
	DECQ AT
	MOVL AT, entry_text(ENTRY)
	MOVL (TEXTPTR)(AT*1), CHAR
	ADDQ $4, AT
	CMPL CHAR, $('n' | 'u'<<8 | 'l'<<16 | 'l'<<24)
	JEQ  endWord
	MOVB $const_True, entry_kind(ENTRY)
	CMPL CHAR, $('t' | 'r'<<8 | 'u'<<16 | 'e'<<24)
	JEQ  endWord
	MOVB $const_False, entry_kind(ENTRY)
	CMPL CHAR, $('f' | 'a'<<8 | 'l'<<16 | 's'<<24)
	JNE  fail
	INCQ AT
	CMPB -1(TEXTPTR)(AT*1), $'e'
	JEQ  endWord
	JMP  fail

open:
	// Until it is closed, the entry holds its parent as its end, and the parent's closing bracket as the end of its text.
	CMPQ DEPTH, $const_MaxDepth
	JEQ  fail
	INCQ DEPTH
	MOVL OPEN, entry_end(ENTRY)
	MOVL CLOSER, (entry_text+4)(ENTRY)
	LEAL -1(AT), CLOSER
	MOVL CLOSER, entry_text(ENTRY)
	LEAQ -1(NODES), OPEN
	LEAL ('}'-'{')(CHAR), CLOSER
	CMPB CHAR, $'['
	JEQ  array
	MOVB $const_Object, entry_kind(ENTRY)
	NEXT(inObject)
	CMPB CHAR, CLOSER
	JNE  key
	JMP  close

array:
	MOVB $const_Array, entry_kind(ENTRY)
	NEXT(inArray)
	CMPB CHAR, CLOSER
	JEQ  close
	NEW_ENTRY
	JMP  started

keyEscape:
	ESCAPE(entry_keyEscapes, inKey, keyLetter)

textEscape:
	ESCAPE(entry_textEscapes, inText, textLetter)

done:
	CMPQ AT, LENGTH
	JLS  return

fail:
	MOVQ $const_failed, AT

return:
	MOVQ AT, end+72(FP)
	MOVQ NODES, length+80(FP)
	VZEROUPPER
	RET
