//go:build !linux

package vfs

func syncInBulk(paths []string) (left []string, err error) { return paths, nil }

func startWriteBack(string, int64, int64) {}
