package hashing

import (
	"crypto/md5"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/minihive/minihive/internal/lang/builtin/internal/fntest"
)

func TestMD5AgreesWithPackageMD5(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 300 {
		texts := fntest.RandomTexts(random, "ab\x00é", round, random.IntN(40))
		got := fntest.Apply(t, fntest.Find(Functions(), "md5"), texts)
		for i := range texts.Len() {
			text := texts.Value(i).Str
			if want := fmt.Sprintf("%x", md5.Sum([]byte(text))); got.Value(i).Str != want {
				t.Fatalf("md5(%q) is %s, not %s", text, got.Value(i).Str, want)
			}
		}
	}
}
