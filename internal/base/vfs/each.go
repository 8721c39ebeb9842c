package vfs

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/base/resource"
)

// Each returns what call makes of each path. The calls overlap if any path is remote, and are made in turn otherwise.
func Each[R any](ctx context.Context, paths []string, call func(ctx context.Context, path string) (R, error)) ([]R, error) {
	if slices.ContainsFunc(paths, func(path string) bool { return Scheme(path) != "" }) {
		return resource.Map(ctx, resource.RoundTrips, paths, call)
	}
	results := make([]R, len(paths))
	for i, path := range paths {
		result, err := call(ctx, path)
		if err != nil {
			return nil, err
		}
		results[i] = result
	}
	return results, nil
}

// DoEach is Each for a call without a result.
func DoEach(ctx context.Context, paths []string, call func(ctx context.Context, path string) error) error {
	_, err := Each(ctx, paths, func(ctx context.Context, path string) (struct{}, error) { return struct{}{}, call(ctx, path) })
	return err
}

// EachExists is Exists for many paths.
func EachExists(ctx context.Context, files FS, paths []string) ([]bool, error) {
	return Each(ctx, paths, func(ctx context.Context, path string) (bool, error) { return Exists(ctx, files, path) })
}
