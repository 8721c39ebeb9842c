package datetime

import (
	"context"
	"math"
	"time"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/javatime"
	"github.com/minihive/minihive/internal/lang/fn"
)

// setFormatted writes what the clocks in a zone show at a time in UTC.
func setFormatted(r *fn.Row, pattern *javatime.Formatter, t types.Int128, zone *time.Location) {
	text, ok := pattern.AppendMoment(r.Buffer(), t, zone)
	r.SetBuffer(text)
	if !ok {
		r.SetNull()
	}
}

func fromUnixTime(call fn.Call) (func() fn.Kernel, error) {
	byRow := fn.WithPatternOr(1, defaultPattern, patternOptions(call).NewFormatter, func(r *fn.Row, pattern *javatime.Formatter) {
		setFormatted(r, pattern, types.Int128{Hi: r.Int(0)}, r.Zone())
	})
	return formatLocalTimes(call, byRow, func(locals []types.Int128, seconds *vec.Vector, offsets *javatime.Offsets) {
		zone := call.Context.Zone()
		for i, second := range seconds.Int64s()[:len(locals)] {
			locals[i] = offsets.FromUTC(types.Int128{Hi: second}, zone)
		}
	})
}

func dateFormat(call fn.Call) (func() fn.Kernel, error) {
	// Hive always goes by way of the moment, which moves a local time that the clocks skip.
	alwaysInZone := patternOptions(call).Dialect != javatime.Mixed
	byRow := func(call fn.Call) (func() fn.Kernel, error) {
		return withPatternOrNull(call, func(r *fn.Row, pattern *javatime.Formatter) {
			if alwaysInZone || pattern.HasZone() {
				setFormatted(r, pattern, pattern.ToUTC(r.Wide(0), r.Zone()), r.Zone())
			} else {
				setFormatted(r, pattern, r.Wide(0), time.UTC)
			}
		})
	}
	return formatLocalTimes(call, byRow, func(locals []types.Int128, times *vec.Vector, offsets *javatime.Offsets) {
		copy(locals, times.Int128s())
		if !alwaysInZone {
			return
		}
		zone := call.Context.Zone()
		for i, t := range locals {
			locals[i] = offsets.FromUTC(offsets.ToUTC(t, zone), zone)
		}
	})
}

// localizer finds the local times that a function's first argument stands for.
type localizer func(locals []types.Int128, arg *vec.Vector, offsets *javatime.Offsets)

// formatLocalTimes makes kernels that work on whole batches, if the pattern is constant and shows no zone.
func formatLocalTimes(call fn.Call, byRow fn.Code, localize localizer) (func() fn.Kernel, error) {
	newKernel, err := byRow(call)
	if err != nil {
		return nil, err
	}
	source, err := call.ConstantOr(1, types.StringValue(defaultPattern))
	if err != nil {
		return newKernel, nil
	}
	options := patternOptions(call)
	if pattern, err := options.Compile(source.Str); err != nil || pattern.HasZone() {
		return newKernel, nil
	}
	return func() fn.Kernel {
		pattern, _ := options.NewFormatter(source.Str)
		return &batchFormatter{Kernel: newKernel(), pattern: pattern, localize: localize, periods: vec.New(types.BigInt)}
	}, nil
}

// batchFormatter writes each day, hour or minute once if the pattern shows nothing finer, and those repeat.
type batchFormatter struct {
	fn.Kernel // for the batches that have a time which is not ordinary
	pattern   *javatime.Formatter
	localize  localizer
	locals    []types.Int128
	periods   *vec.Vector // the number of each row's day, hour or minute
	memo      fn.KeyMemo
}

func (f *batchFormatter) Eval(ctx context.Context, args []*vec.Vector, out *vec.Vector) error {
	f.locals = vec.Resize(f.locals, out.Len())
	f.localize(f.locals, args[0], &f.pattern.Offsets)
	for i, local := range f.locals {
		if !javatime.IsOrdinary(local) && !out.IsNull(i) {
			return f.Kernel.Eval(ctx, args, out)
		}
	}
	if f.pattern.Resolution() > 0 {
		if found, err := f.memo.LookUp(f.numberPeriods(args[0]), out, f.formatPeriods); found || err != nil {
			return err
		}
	}
	f.pattern.WriteAll(out, f.locals)
	return nil
}

func (f *batchFormatter) numberPeriods(arg *vec.Vector) *vec.Vector {
	f.periods.Reset(len(f.locals))
	f.periods.AddNulls(arg)
	numbers := f.periods.Int64s()
	// No ordinary time is so large that this rounds across the start of a period. It is much quicker than a division.
	perSecond := 1 / float64(f.pattern.Resolution())
	for i, local := range f.locals {
		numbers[i] = int64(math.Floor((float64(local.Hi) + 0.5) * perSecond))
	}
	return f.periods
}

func (f *batchFormatter) formatPeriods(numbers *vec.Vector) (*vec.Vector, error) {
	starts := make([]types.Int128, numbers.Len())
	for i, number := range numbers.Int64s() {
		starts[i].Hi = number * f.pattern.Resolution()
	}
	texts := vec.New(types.String)
	texts.Reset(len(starts))
	f.pattern.WriteAll(texts, starts)
	return texts, nil
}
