package join

import (
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/data/vec"
)

const bucketCount = 64

func (j *join) newBuckets(side Side) *pipeline.Buckets {
	if len(side.Keys) == 0 {
		return pipeline.NewBuckets(j.rt, nil, 1, 0)
	}
	return pipeline.NewBuckets(j.rt, side.Keys, bucketCount, 0)
}

// runSpilled deals both sides into buckets by key, and joins one pair of buckets at a time.
func (j *join) runSpilled(build *collector) error {
	if err := j.rt.Parallel(j.rt.Threads, func(_, owner int) error { return build.deal(owner) }); err != nil {
		return err
	}
	if err := build.buckets.Spill(); err != nil {
		return err
	}
	probe := j.newBuckets(j.Probe)
	defer probe.Release()
	if err := j.Probe.Stream(probe.Add); err != nil {
		return err
	}
	if err := probe.Settle(); err != nil {
		return err
	}
	for bucket := range probe.Count() {
		if err := j.joinBucket(build.buckets.Chunks(bucket), probe.Chunks(bucket)); err != nil {
			return err
		}
	}
	return nil
}

// joinBucket takes as much of the build side as fits at a time, so that even one huge key is no trouble. The probe
// side is read once for each such block, and its fate is settled after the last.
func (j *join) joinBucket(build, probe []spill.Chunk) error {
	hits := make([][]bool, len(probe))
	for i, chunk := range probe {
		hits[i] = make([]bool, chunk.Len())
	}
	for more := true; more; more = len(build) > 0 {
		block, err := j.readBlock(build)
		if err != nil {
			return err
		}
		build = build[len(block):]
		if err := j.joinBlock(block, probe, hits, len(build) == 0); err != nil {
			return err
		}
	}
	return nil
}

func (j *join) readBlock(chunks []spill.Chunk) ([]*vec.Batch, error) {
	var block []*vec.Batch
	var reader spill.Reader
	for size := 0; len(block) < len(chunks) && (size == 0 || int64(size) < j.rt.Budget.Allowance()/2); {
		batch, err := reader.Read(chunks[len(block)])
		if err != nil {
			return nil, err
		}
		block = append(block, batch.Clone())
		size += tableSize(block[len(block)-1])
	}
	return block, nil
}

func (j *join) joinBlock(block []*vec.Batch, probe []spill.Chunk, hits [][]bool, last bool) error {
	t, err := j.newTable(block)
	if err != nil {
		return err
	}
	defer t.memory.Release()
	probers := j.newProbers(t)
	defer probers.Close()
	err = j.rt.Replay(probe, func(worker, i int, batch *vec.Batch) error {
		p := probers.Get(worker)
		if err := p.match(worker, batch, hits[i]); err != nil || !last {
			return err
		}
		return p.settler.settleProbe(j, worker, batch, hits[i])
	})
	if err != nil {
		return err
	}
	return j.settleBuild(t, probers)
}
