//go:build !linux

package early

func preferHugePages() {}
