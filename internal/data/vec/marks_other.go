//go:build !amd64 || purego

package vec

func markRangeWide(Marks, []int64, int64, int64) int { return 0 }

func markCodesWide(Marks, []int32, Verdicts) int { return 0 }

func markMembersWide(Marks, []int64, IntBits) int { return 0 }

func listMarksWide([]int32, Marks) (int, bool) { return 0, false }
