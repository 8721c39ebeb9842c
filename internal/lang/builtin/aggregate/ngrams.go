package aggregate

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

func ngrams() []*fn.Function {
	sentences := param.Only("an array of strings, or an array of such arrays", holdsWords, types.Array(types.String))
	return []*fn.Function{{
		Name: "ngrams",
		Doc: "ngrams(words, n, k[, precision]) estimates the k most frequent runs of n words, and how often each comes. " +
			"It takes an array of words, or an array of such arrays. A greater precision keeps more candidates.",
		Aggregate: fn.Checked(fn.Takes(sentences, param.Int, param.Int).Optional(param.Int), bindNgrams),
	}, {
		Name: "context_ngrams",
		Doc: "context_ngrams(words, context, k[, precision]) is ngrams for the words that stand where the array context " +
			"has NULLs, in the runs that match the rest of it.",
		Aggregate: fn.Checked(fn.Takes(sentences, param.Array, param.Int).Optional(param.Int), bindContextNgrams),
	}}
}

func holdsWords(t types.Type) bool {
	if isArray(t) && isArray(t.Element()) {
		t = t.Element()
	}
	return isArray(t) && t.Element().IsText()
}

// ngramSearch is what a call looks for.
type ngramSearch struct {
	length     int            // of a run of words
	fixed      map[int]string // the words that a run must have, by their place. The others make its n-gram.
	results    int
	candidates int // how many n-grams a group keeps when it drops the rare ones
}

func bindNgrams(call fn.Call) (*fn.Aggregate, error) {
	length, err := positiveArgument(call, 1)
	if err != nil {
		return nil, err
	}
	return bindSearch(call, ngramSearch{length: length})
}

func bindContextNgrams(call fn.Call) (*fn.Aggregate, error) {
	call.Cast(1, types.Array(types.String))
	context, err := call.Constant(1)
	if err != nil {
		return nil, err
	}
	search := ngramSearch{length: len(context.Items), fixed: map[int]string{}}
	for place, word := range context.Items {
		if word.Valid {
			search.fixed[place] = word.Str
		}
	}
	if len(search.fixed) == search.length {
		return nil, call.Errorf("wants a NULL in the context, for the words to count")
	}
	return bindSearch(call, search)
}

func bindSearch(call fn.Call, search ngramSearch) (*fn.Aggregate, error) {
	const longestRun, fewestCandidates = 100, 1000
	if search.length > longestRun {
		return nil, call.Errorf("takes runs of at most %d words", longestRun)
	}
	results, err := positiveArgument(call, 2)
	if err != nil {
		return nil, err
	}
	precision, err := positiveArgument(call, 3)
	if err != nil {
		return nil, err
	}
	search.results = results
	search.candidates = results * max(precision, fewestCandidates/results)
	result := types.Array(types.Struct(
		types.Field{Name: "ngram", Type: types.Array(types.String)},
		types.Field{Name: "estfrequency", Type: types.Double},
	))
	return &fn.Aggregate{
		Signature:      call.Signature(result),
		State:          result,
		NewAccumulator: func() fn.Accumulator { return &ngramCounts{ngramSearch: search} },
	}, nil
}

// positiveArgument reads a constant, which is 1 if the call leaves it out.
func positiveArgument(call fn.Call, arg int) (int, error) {
	value, err := call.ConstantOr(arg, types.IntValue(1))
	if err != nil {
		return 0, err
	}
	if value.Int() < 1 {
		return 0, call.Errorf("wants argument %d to be at least 1", arg+1)
	}
	return int(min(value.Int(), math.MaxInt32)), nil
}

// ngramCounts has a map for each group, which is small because rare n-grams are dropped. A key is the words of an n-gram,
// each after its length.
type ngramCounts struct {
	ngramSearch
	groups []map[string]float64
	bytes  int // of all maps
	key    []byte
}

// What a Go map takes when it is new, and for each entry apart from its key's bytes.
const (
	bytesPerMap   = 256
	bytesPerEntry = 48
)

func (a *ngramCounts) Grow(n int) { a.groups = extend(a.groups, n) }
func (a *ngramCounts) Size() int  { return sizeOf(a.groups) + a.bytes }

func (a *ngramCounts) Add(groups []int32, args []*vec.Vector) error {
	elements := args[0].Child(0)
	for i, span := range args[0].Spans()[:len(groups)] {
		switch {
		case args[0].IsNull(i):
		case isArray(elements.Type):
			for sentence := range fn.Entries(span) {
				if !elements.IsNull(sentence) {
					a.addSentence(groups[i], elements.Child(0), elements.Spans()[sentence])
				}
			}
		default:
			a.addSentence(groups[i], elements, span)
		}
	}
	return nil
}

func (a *ngramCounts) addSentence(group int32, words *vec.Vector, sentence vec.Span) {
	for start := int(sentence.Off+sentence.Len) - a.length; start >= int(sentence.Off); start-- {
		if a.readRun(words, start) {
			a.count(group, 1)
		}
	}
}

// readRun sets the key to the n-gram of a run of words, and reports whether the run matches.
func (a *ngramCounts) readRun(words *vec.Vector, start int) bool {
	texts := words.Strings()
	a.key = a.key[:0]
	for place := range a.length {
		word := texts.Text(start + place)
		wanted, isFixed := a.fixed[place]
		if words.IsNull(start+place) || isFixed && word != wanted {
			return false
		}
		if !isFixed {
			a.key = appendWord(a.key, word)
		}
	}
	return true
}

func appendWord(key []byte, word string) []byte {
	key = binary.AppendUvarint(key, uint64(len(word)))
	return append(key, word...)
}

func wordsOf(key string) []string {
	var words []string
	for key != "" {
		length, start := binary.Uvarint(fn.AsBytes(key))
		end := start + int(length)
		words = append(words, key[start:end])
		key = key[end:]
	}
	return words
}

// count adds to the frequency of the n-gram in the key.
func (a *ngramCounts) count(group int32, times float64) {
	if a.groups[group] == nil {
		a.groups[group] = map[string]float64{}
		a.bytes += bytesPerMap
	}
	counts := a.groups[group]
	known := len(counts)
	counts[string(a.key)] += times
	if len(counts) > known {
		a.bytes += bytesPerEntry + len(a.key)
	}
	if len(counts)/2 > a.candidates {
		for _, rare := range byFrequency(counts)[a.candidates:] {
			delete(counts, rare.key)
			a.bytes -= bytesPerEntry + len(rare.key)
		}
	}
}

type ngram struct {
	key       string
	words     []string
	frequency float64
}

// byFrequency puts the most frequent n-grams first, and equally frequent ones in the order of their words.
func byFrequency(counts map[string]float64) []ngram {
	list := make([]ngram, 0, len(counts))
	for key, frequency := range counts {
		list = append(list, ngram{key: key, words: wordsOf(key), frequency: frequency})
	}
	slices.SortFunc(list, func(a, b ngram) int {
		if a.frequency != b.frequency {
			return cmp.Compare(b.frequency, a.frequency)
		}
		return slices.Compare(a.words, b.words)
	})
	return list
}

func ngramsValue(list []ngram) types.Value {
	items := make([]types.Value, len(list))
	for i, ngram := range list {
		words := make([]types.Value, len(ngram.words))
		for n, word := range ngram.words {
			words[n] = types.StringValue(word)
		}
		items[i] = types.NestedValue(types.NestedValue(words...), types.FloatValue(ngram.frequency))
	}
	return types.NestedValue(items...)
}

func (a *ngramCounts) Save(groups []int32, out *vec.Vector) {
	for i, group := range groups {
		out.SetValue(i, ngramsValue(byFrequency(a.groups[group])))
	}
}

func (a *ngramCounts) Merge(groups []int32, state *vec.Vector) error {
	for i, group := range groups {
		for _, saved := range state.Value(i).Items {
			words, frequency := saved.Items[0], saved.Items[1]
			a.key = a.key[:0]
			for _, word := range words.Items {
				a.key = appendWord(a.key, word.Str)
			}
			a.count(group, frequency.Float)
		}
	}
	return nil
}

func (a *ngramCounts) Finish(groups []int32, out *vec.Vector) error {
	for i, group := range groups {
		list := byFrequency(a.groups[group])
		if len(list) == 0 {
			out.SetNull(i)
			continue
		}
		out.SetValue(i, ngramsValue(list[:min(len(list), a.results)]))
	}
	return nil
}
