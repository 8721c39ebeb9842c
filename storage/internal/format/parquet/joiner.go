package parquet

import (
	"math/bits"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// joiner puts together values from several pages of a chunk. They stay dictionary codes if they all are.
type joiner struct {
	piece  *vec.Vector // for the caller to fill before each add
	joined *vec.Vector

	// For as long as every piece is coded, or is all NULL, the rows are only here.
	isCoded      bool
	dict         *vec.Dictionary
	codes, nulls []int32
	coded        *vec.Vector
}

func newJoiner(t types.Type) joiner {
	return joiner{piece: vec.New(t), joined: vec.New(t), coded: vec.New(t), isCoded: true}
}

func (j *joiner) size() int {
	return j.piece.Size() + j.joined.Size() + j.coded.Size() + 4*cap(j.codes)
}

func (j *joiner) reset() {
	j.isCoded = true
	j.dict = nil
	j.codes = j.codes[:0]
	j.nulls = j.nulls[:0]
}

func (j *joiner) isEmpty() bool { return j.isCoded && len(j.codes) == 0 }

// add copies the piece.
func (j *joiner) add() {
	dict, codes := j.piece.Codes()
	switch {
	case !j.isCoded:
		j.joined.Append(j.piece)
	case dict != nil:
		j.addNulls()
		j.dict = dict
		j.codes = append(j.codes, codes...)
	case j.piece.NullCount() == j.piece.Len():
		j.addNulls()
		j.codes = append(j.codes, make([]int32, j.piece.Len())...)
	default:
		j.joined.Reset(0)
		j.joined.Append(j.result())
		j.joined.Append(j.piece)
		j.isCoded = false
	}
}

func (j *joiner) addNulls() {
	if !j.piece.MayHaveNulls() {
		return
	}
	n := j.piece.Len()
	for w, valid := range j.piece.Validity()[:wordsFor(n)] {
		for nulls := ^valid & firstBits(n-64*w); nulls != 0; nulls &= nulls - 1 {
			j.nulls = append(j.nulls, int32(len(j.codes)+64*w+bits.TrailingZeros64(nulls)))
		}
	}
}

// result lends all that has been added.
func (j *joiner) result() *vec.Vector {
	switch {
	case !j.isCoded:
		return j.joined
	case j.dict == nil:
		setNulls(j.coded, len(j.codes))
		return j.coded
	}
	copy(j.coded.ResetCodes(j.dict, len(j.codes)), j.codes)
	for _, row := range j.nulls {
		j.coded.SetNull(int(row))
	}
	return j.coded
}
